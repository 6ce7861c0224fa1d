//SOURCES AbsorberSweep.java
//SOURCES CurveFit.java
//SOURCES Estimate.java
//SOURCES HeaterSweep.java
//SOURCES SweepFile.java

/** Sweeps of a single heater or absorber, and their fits. */
package eigenlight.chip.sweeps;
