package eigenlight.instruments;

/** The Qontrol modules that can be emulated. They differ only in their full scales. */
public enum ModuleModel {
  Q8IV("Q8iv", 12, 24),
  Q8A("Q8a", 12, 100),
  Q8B("Q8b", 12, 250.0 / 3),
  Q8B_24V("Q8b", 24, 250.0 / 3);

  final String type;

  @SuppressWarnings("ImmutableEnumChecker") // A record of two numbers.
  final FullScale scale;

  ModuleModel(String type, double volts, double milliamps) {
    this.type = type;
    scale = new FullScale(volts, milliamps);
  }
}
