package eigenlight.instruments;

import eigenlight.optics.ChipDesign;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instruments of a bench file: Qontrol modules drive the chip and SCPI meters watch it. */
final class BuiltInInstruments implements Instruments {
  static final String SIMULATED = "simulated";

  private final BenchFile file;
  private final QontrolChain chain;
  private final Meters meters;

  BuiltInInstruments(BenchFile file, ChipDesign design) {
    this.file = file;
    chain = new QontrolChain(file, design);
    meters = new Meters(file, design.ports());
  }

  static String simulated(String name) {
    return name.contains(SIMULATED) ? name : SIMULATED + " " + name;
  }

  // The driver comes first, so that a faulty meter cannot leave a killed run's heaters on.
  @Override
  public String connect() {
    String firstModule = chain.connect().get(0);
    boolean emulated = meters.connect().stream().anyMatch(meter -> meter.contains(SIMULATED));
    String name = file.name() == null ? "chip on " + firstModule : file.name();
    return emulated ? simulated(name) : name;
  }

  @Override
  public double[] read(double[] settings, List<Integer> lit) {
    return chain.whileDriving(settings, this::settleAndMeasure);
  }

  private double[] settleAndMeasure() {
    try {
      Thread.sleep(file.settleMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InstrumentException("the reading was interrupted", e);
    }
    return meters.measure();
  }

  @Override
  public void zero() {
    chain.whileDriving(new double[file.channels().size()], () -> true);
  }

  // Takes only the chain's lock, so zeroing never waits for a slow meter or a long settling time.
  @Override
  public @Nullable String shutDown() {
    String danger = chain.shutDown();
    meters.close();
    return danger;
  }

  @Override
  public String outcome() {
    return chain.isIdentified() ? ZEROED : "No output was changed";
  }

  @Override
  public @Nullable String lateFault() {
    return chain.alarm();
  }

  @Override
  public String toString() {
    return "driver at " + file.driver();
  }
}
