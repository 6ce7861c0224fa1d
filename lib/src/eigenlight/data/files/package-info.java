//SOURCES Grid.java
//SOURCES MatrixMarket.java
//SOURCES MatrixReader.java

/** Reads the files of matrices that users bring. */
package eigenlight.data.files;
