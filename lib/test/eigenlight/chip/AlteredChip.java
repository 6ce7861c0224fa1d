package eigenlight.chip;

import java.util.function.UnaryOperator;

/** A chip seen through other wiring or other meters, which counts its readings. */
final class AlteredChip implements Chip {
  private final Chip chip;
  private final UnaryOperator<double[]> wiring;
  private final UnaryOperator<double[]> meters;
  int readings;

  AlteredChip(Chip chip, UnaryOperator<double[]> wiring, UnaryOperator<double[]> meters) {
    this.chip = chip;
    this.wiring = wiring;
    this.meters = meters;
  }

  static AlteredChip counting(Chip chip) {
    return new AlteredChip(chip, volts -> volts, watts -> watts);
  }

  @Override
  public double[] read(double[] volts) {
    double[] watts = meters.apply(chip.read(wiring.apply(volts.clone())));
    readings++;
    return watts;
  }

  @Override
  public double maxVolts() {
    return chip.maxVolts();
  }

  @Override
  public String name() {
    return chip.name();
  }

  @Override
  public void close() {}
}
