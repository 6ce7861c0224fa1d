//SOURCES Bench.java
//SOURCES BenchFile.java
//SOURCES Daemon.java
//SOURCES Glitch.java
//SOURCES InstrumentException.java
//SOURCES Link.java
//SOURCES MeterModel.java
//SOURCES OutputsLost.java
//SOURCES PowerMeter.java
//SOURCES Q8iv.java
//SOURCES QontrolChain.java
//SOURCES QontrolError.java
//SOURCES QontrolSession.java
//SOURCES SerialTransport.java
//SOURCES TcpTransport.java

/** Qontrol and SCPI clients, their emulators and the bench file. */
package eigenlight.instruments;
