//SOURCES AbsorberSweep.java
//SOURCES CurveFit.java
//SOURCES Estimate.java
//SOURCES Heading.java
//SOURCES HeaterSweep.java
//SOURCES SweepFile.java
//SOURCES SweepTable.java

/** Sweeps of a single heater or absorber, and their fits. */
package eigenlight.chip.sweeps;
