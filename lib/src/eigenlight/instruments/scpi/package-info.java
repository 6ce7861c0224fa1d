//SOURCES MeterFamily.java
//SOURCES MeterPort.java
//SOURCES MeterSettings.java
//SOURCES Meters.java
//SOURCES PowerMeter.java

/** The client of SCPI optical power meters. */
package eigenlight.instruments.scpi;
