//SOURCES AtomicFile.java
//SOURCES Cell.java
//SOURCES DecimalMarks.java
//SOURCES HeadedTable.java
//SOURCES InputException.java
//SOURCES JsonFormat.java
//SOURCES JsonObject.java
//SOURCES Keeping.java
//SOURCES LineSplitter.java
//SOURCES Names.java
//SOURCES NpyRows.java
//SOURCES NumberRows.java
//SOURCES RowSource.java
//SOURCES Text.java
//SOURCES TextRows.java
//SOURCES WorkbookRows.java

/** Rows of numbers, versioned JSON, writes that lose no file, and the error for bad input. */
package eigenlight.io;
