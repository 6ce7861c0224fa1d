//SOURCES Bench.java
//SOURCES BenchFile.java
//SOURCES BuiltInInstruments.java
//SOURCES Loopback.java
//SOURCES MeterModel.java
//SOURCES VirtualBench.java

/** A chip on a lab bench, the bench file, and a virtual bench to rehearse on. */
package eigenlight.instruments;
