package eigenlight.chip;

import eigenlight.optics.ChipDesign;
import java.util.List;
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
  public ChipDesign design() {
    return chip.design();
  }

  @Override
  public double[] read(double[] volts) {
    return read(volts, design().lit());
  }

  @Override
  public double[] read(double[] volts, List<Integer> lit) {
    double[] watts = meters.apply(chip.read(wiring.apply(volts.clone()), lit));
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
