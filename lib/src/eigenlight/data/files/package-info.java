//SOURCES Blocks.java
//SOURCES Grid.java
//SOURCES Literal.java
//SOURCES MatrixMarket.java
//SOURCES MatrixReader.java
//SOURCES Printouts.java
//SOURCES Square.java
//SOURCES TensorColumns.java
//SOURCES TensorRows.java
//SOURCES Titles.java

/** Reads the files of matrices that users bring. */
package eigenlight.data.files;
