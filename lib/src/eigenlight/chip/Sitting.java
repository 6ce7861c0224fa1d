package eigenlight.chip;

import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.List;

/** A chip for the length of one tuning. It keeps the readings and holds them to their cap. */
final class Sitting implements Chip {
  final List<Reading> readings = new ArrayList<>();
  private final Chip chip;
  private final int cap;
  private final Progress progress;

  Sitting(Chip chip, int cap, Progress progress) {
    this.chip = chip;
    this.cap = cap;
    this.progress = progress;
  }

  int left() {
    return cap - readings.size();
  }

  @Override
  public double[] read(double[] volts) {
    if (left() == 0) {
      throw new IllegalStateException("tuning asked for more than " + cap + " readings");
    }
    Reading reading = Reading.take(chip, volts);
    readings.add(reading);
    progress.advance(1.0 / cap);
    return reading.watts();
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
