//SOURCES Cli.java
//SOURCES ExperimentOptions.java
//SOURCES ProgressBar.java
//SOURCES RunOptions.java

/** Options that scripts share, progress bars and exit codes. */
package eigenlight.cli;
