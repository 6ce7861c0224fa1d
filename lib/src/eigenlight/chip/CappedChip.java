package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Progress;
import java.util.List;

/** A chip that gives no more readings than a tuning's cap. */
final class CappedChip implements Chip {
  private final Chip chip;
  private final int cap;
  private final Progress progress;
  private int taken;

  CappedChip(Chip chip, int cap, Progress progress) {
    this.chip = chip;
    this.cap = cap;
    this.progress = progress;
  }

  int taken() {
    return taken;
  }

  int left() {
    return cap - taken;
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
    if (left() == 0) {
      throw new InputException(
          "the chip has changed since it was calibrated, and "
              + cap
              + " readings were too few to follow it: allow more, or calibrate again");
    }
    taken++;
    progress.advance(1.0 / cap);
    return chip.read(volts, lit);
  }

  @Override
  public double maxVolts() {
    return chip.maxVolts();
  }

  @Override
  public String name() {
    return chip.name();
  }

  /** The chip stays its owner's to close. */
  @Override
  public void close() {}
}
