//SOURCES Absorber.java
//SOURCES Budget.java
//SOURCES ChipDesign.java
//SOURCES ChipFile.java
//SOURCES Derivatives.java
//SOURCES Detector.java
//SOURCES DetectorNoise.java
//SOURCES Encoding.java
//SOURCES Feed.java
//SOURCES Hardware.java
//SOURCES Layer.java
//SOURCES Light.java
//SOURCES Loss.java
//SOURCES Mesh.java
//SOURCES Network.java
//SOURCES Networks.java
//SOURCES Nonlinearities.java
//SOURCES Nonlinearity.java
//SOURCES Parameters.java
//SOURCES Part.java
//SOURCES Section.java
//SOURCES Shape.java
//SOURCES Wiring.java

/** What a physicist writes down: meshes, nonlinearities, a chip's design, and networks. */
package eigenlight.optics;
