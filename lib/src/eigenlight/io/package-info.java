//SOURCES AtomicFile.java
//SOURCES Cells.java
//SOURCES Csv.java
//SOURCES Decimals.java
//SOURCES InputException.java
//SOURCES JsonFormat.java
//SOURCES JsonObject.java
//SOURCES Keeping.java
//SOURCES Lines.java
//SOURCES Names.java
//SOURCES NpyLines.java
//SOURCES NumberRows.java
//SOURCES Text.java
//SOURCES TextLines.java
//SOURCES WorkbookLines.java

/** Rows of numbers, versioned JSON, writes that lose no file, and the error for bad input. */
package eigenlight.io;
