//SOURCES Addresses.java
//SOURCES Daemon.java
//SOURCES ExitActions.java
//SOURCES Glitch.java
//SOURCES InstrumentException.java
//SOURCES Instruments.java
//SOURCES Link.java
//SOURCES PortHolders.java
//SOURCES SerialLibrary.java
//SOURCES SerialTransport.java
//SOURCES TcpTransport.java

/** What all instruments share: serial ports, sockets, retries and the end of the program. */
package eigenlight.instruments.link;
