//SOURCES Direction.java
//SOURCES ElectronicNetwork.java
//SOURCES Intervals.java
//SOURCES Model.java
//SOURCES ModelFile.java
//SOURCES Models.java
//SOURCES Origin.java
//SOURCES Parallel.java
//SOURCES Progress.java
//SOURCES Recipe.java
//SOURCES Regressor.java
//SOURCES Repeats.java
//SOURCES Search.java
//SOURCES Solution.java
//SOURCES Solver.java
//SOURCES Spread.java
//SOURCES Start.java
//SOURCES Task.java
//SOURCES Trainer.java
//SOURCES Training.java
//SOURCES Units.java

/** Recipes, trained models, model files and solving. */
package eigenlight.train;
