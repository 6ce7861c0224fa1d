//SOURCES Annealing.java
//SOURCES BlindFit.java
//SOURCES Crosstalk.java
//SOURCES FittedChip.java
//SOURCES Floorplan.java
//SOURCES Frontier.java
//SOURCES HeaterPlan.java
//SOURCES HeaterScan.java
//SOURCES Heaters.java
//SOURCES HiddenPhases.java
//SOURCES Lbfgs.java
//SOURCES Misfit.java
//SOURCES Noise.java
//SOURCES Numbering.java
//SOURCES Observation.java
//SOURCES Observations.java
//SOURCES OpticalFlaws.java
//SOURCES ParameterGroup.java
//SOURCES Partition.java
//SOURCES Programming.java
//SOURCES Refinement.java
//SOURCES Residuals.java
//SOURCES Rows.java
//SOURCES Structure.java
//SOURCES Warming.java

/** The twin's parameters, and how they are fitted to readings through the engine. */
package eigenlight.chip.fit;
