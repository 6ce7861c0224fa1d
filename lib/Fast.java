//SOURCES Lib.java FastJvm.java

/** The whole library, on a JVM that is tuned for training. */
final class Fast {
  private Fast() {}
}
