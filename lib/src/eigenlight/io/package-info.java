//SOURCES AtomicFile.java
//SOURCES Csv.java
//SOURCES Decimals.java
//SOURCES InputException.java
//SOURCES JsonFormat.java
//SOURCES JsonObject.java
//SOURCES Keeping.java
//SOURCES Names.java
//SOURCES NumberRows.java
//SOURCES Text.java

/** Atomic writes, versioned JSON and the error type for bad input. */
package eigenlight.io;
