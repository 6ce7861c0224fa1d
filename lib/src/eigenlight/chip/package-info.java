//SOURCES Chip.java

/** A chip as the lab sees it: the simulated chip, calibration, twins and tuning. */
package eigenlight.chip;
