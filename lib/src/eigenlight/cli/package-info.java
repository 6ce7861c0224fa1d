//SOURCES ChipOptions.java
//SOURCES Cli.java
//SOURCES ExperimentOptions.java
//SOURCES MatrixOptions.java
//SOURCES ModelOptions.java
//SOURCES ProgressBar.java
//SOURCES ProgressLine.java
//SOURCES RunOptions.java
//SOURCES VirtualChipOptions.java

/** Options that scripts share, progress bars and exit codes. */
package eigenlight.cli;
