//SOURCES Bench.java
//SOURCES BenchFile.java
//SOURCES Daemon.java
//SOURCES EmulatedModule.java
//SOURCES Emulator.java
//SOURCES Endpoint.java
//SOURCES Fault.java
//SOURCES Faults.java
//SOURCES Glitch.java
//SOURCES InstrumentException.java
//SOURCES Link.java
//SOURCES Loopback.java
//SOURCES MeterEmulator.java
//SOURCES MeterModel.java
//SOURCES OutputsLost.java
//SOURCES PowerMeter.java
//SOURCES Q8iv.java
//SOURCES QontrolChain.java
//SOURCES QontrolCommand.java
//SOURCES QontrolEmulator.java
//SOURCES QontrolError.java
//SOURCES QontrolSession.java
//SOURCES SerialTransport.java
//SOURCES TcpTransport.java
//SOURCES VirtualBench.java

/** Qontrol and SCPI clients, their emulators and the bench file. */
package eigenlight.instruments;
