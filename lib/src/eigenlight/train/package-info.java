//SOURCES Parallel.java
//SOURCES Progress.java

/** Recipes, trained models, model files and solving. */
package eigenlight.train;
