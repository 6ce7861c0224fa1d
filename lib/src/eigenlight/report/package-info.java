//SOURCES Bars.java
//SOURCES Figure.java
//SOURCES HeatMap.java
//SOURCES Html.java
//SOURCES LightPlots.java
//SOURCES MeshDrawing.java
//SOURCES Output.java
//SOURCES Panel.java
//SOURCES Plot.java
//SOURCES Plots.java
//SOURCES Rows.java
//SOURCES SideBySide.java
//SOURCES Style.java
//SOURCES Summary.java
//SOURCES Tables.java
//SOURCES Viewer.java

/** Tables, figures and the output folder. */
package eigenlight.report;
