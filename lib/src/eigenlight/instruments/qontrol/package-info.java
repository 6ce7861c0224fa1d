//SOURCES ChainSettings.java
//SOURCES FullScale.java
//SOURCES OutputsLost.java
//SOURCES Q8.java
//SOURCES QontrolChain.java
//SOURCES QontrolError.java
//SOURCES QontrolSession.java
//SOURCES Setting.java

/** The client of a chain of Qontrol Q8 heater drivers. */
package eigenlight.instruments.qontrol;
