//SOURCES Adam.java
//SOURCES Examples.java
//SOURCES Model.java
//SOURCES ModelFile.java
//SOURCES Origin.java
//SOURCES Parallel.java
//SOURCES Predictor.java
//SOURCES Progress.java
//SOURCES Recipe.java
//SOURCES Search.java
//SOURCES Seeds.java
//SOURCES Start.java
//SOURCES Trainer.java
//SOURCES Training.java
//SOURCES Units.java

/** Recipes, trained models, model files and solving. */
package eigenlight.train;
