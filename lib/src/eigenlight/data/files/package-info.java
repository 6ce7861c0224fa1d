//SOURCES Blocks.java
//SOURCES Grid.java
//SOURCES Headings.java
//SOURCES Literal.java
//SOURCES MatrixMarket.java
//SOURCES MatrixReader.java
//SOURCES Printouts.java
//SOURCES Squares.java
//SOURCES TensorRows.java

/** Reads the files of matrices that users bring. */
package eigenlight.data.files;
