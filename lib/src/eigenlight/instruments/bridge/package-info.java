//SOURCES Answer.java
//SOURCES Bridge.java
//SOURCES Program.java

/** The client of a user's own program, which drives any other instruments. */
package eigenlight.instruments.bridge;
