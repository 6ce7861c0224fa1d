// Named again here to keep it first; see Core.java.
//DEPS info.picocli:picocli:4.7.7
//DEPS com.fazecast:jSerialComm:2.11.4
//DEPS net.java.dev.jna:jna:5.14.0
//DEPS org.jline:jline-terminal:3.29.0
//DEPS de.erichseifert.vectorgraphics2d:VectorGraphics2D:0.13
//SOURCES Core.java
//SOURCES src/eigenlight/chip/package-info.java
//SOURCES src/eigenlight/chip/fit/package-info.java
//SOURCES src/eigenlight/instruments/package-info.java
//SOURCES emulator/VirtualBench.java
//SOURCES src/eigenlight/design/package-info.java
//SOURCES src/eigenlight/cli/ChipOptions.java
//SOURCES src/eigenlight/cli/MatrixOptions.java
//SOURCES src/eigenlight/cli/ModelOptions.java
//SOURCES src/eigenlight/cli/VirtualChipOptions.java
//SOURCES src/eigenlight/engine/Propagator.java
//SOURCES src/eigenlight/optics/SolveCost.java
//SOURCES src/eigenlight/report/HeatMap.java
//SOURCES src/eigenlight/report/LightPlots.java
//SOURCES src/eigenlight/report/LinkBudget.java
//SOURCES src/eigenlight/report/MeshDrawing.java
//SOURCES src/eigenlight/report/Netlist.java

/**
 * The whole library: the core, and the lab's chips and instruments. A script names this file in a
 * SOURCES line and gets the rest.
 *
 * <p>A file of a core package that is named above is left out of the core, as no figure needs it.
 */
final class Lib {
  private Lib() {}
}
