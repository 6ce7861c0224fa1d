//SOURCES Chip.java
//SOURCES Flaw.java
//SOURCES Flaws.java
//SOURCES Layout.java
//SOURCES Phasor.java
//SOURCES VirtualChip.java

/** A chip as the lab sees it: the simulated chip, calibration, twins and tuning. */
package eigenlight.chip;
