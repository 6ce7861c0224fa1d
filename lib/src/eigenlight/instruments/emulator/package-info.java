//SOURCES BridgeEmulator.java
//SOURCES EmulatedModule.java
//SOURCES Emulator.java
//SOURCES Endpoint.java
//SOURCES Fault.java
//SOURCES Faults.java
//SOURCES MeterEmulator.java
//SOURCES ModuleModel.java
//SOURCES QontrolCommand.java
//SOURCES QontrolEmulator.java

/** The instruments' side of each protocol, with faults that can be injected. */
package eigenlight.instruments.emulator;
