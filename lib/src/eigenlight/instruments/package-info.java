//SOURCES Bench.java
//SOURCES BenchFile.java
//SOURCES Bridge.java
//SOURCES BridgeAnswer.java
//SOURCES BridgeProcess.java
//SOURCES BuiltInInstruments.java
//SOURCES Daemon.java
//SOURCES Endpoint.java
//SOURCES FullScale.java
//SOURCES Glitch.java
//SOURCES InstrumentException.java
//SOURCES Instruments.java
//SOURCES Link.java
//SOURCES Loopback.java
//SOURCES MeterFamily.java
//SOURCES MeterPort.java
//SOURCES Meters.java
//SOURCES OpenBenches.java
//SOURCES OutputsLost.java
//SOURCES PortHolders.java
//SOURCES PowerMeter.java
//SOURCES Q8.java
//SOURCES QontrolChain.java
//SOURCES QontrolError.java
//SOURCES QontrolSession.java
//SOURCES SerialPorts.java
//SOURCES Setting.java

/**
 * A chip on a lab bench. {@link eigenlight.instruments.Bench} guards the heaters, and reaches them
 * through Qontrol modules and SCPI power meters, or through a user's own program, the bridge.
 *
 * <p>The emulator of these instruments, {@code VirtualBench}, is in lib/emulator.
 */
package eigenlight.instruments;
