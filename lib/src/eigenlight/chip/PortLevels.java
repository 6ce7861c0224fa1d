package eigenlight.chip;

import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * What each port read during a survey, beside what the design gives under random phases. A lit
 * port's power is speckle, with a contrast near the design's. A dark port shows a steady floor,
 * noise about zero, or next to nothing beside the others.
 */
final class PortLevels {
  private static final int SAMPLES = 400;

  private final boolean random;
  private final FittedChip nominal;
  private final SummaryStatistics[] measured;
  private final SummaryStatistics[] expected;
  private final double[] meanWatts;

  /** Only {@code random} settings make a lit port flicker, and bring it to its mean level. */
  PortLevels(Survey survey, boolean random) {
    this.random = random;
    nominal = FittedChip.of(survey.design());
    int ports = survey.design().ports();
    measured = statistics(ports);
    expected = statistics(ports);
    survey.readings().forEach(reading -> add(measured, reading.watts()));
    SplittableRandom draws = new SplittableRandom(1);
    for (int i = 0; i < SAMPLES; i++) {
      double[] phases = draws.doubles(survey.design().heaters(), 0, 2 * Math.PI).toArray();
      Reading reading = survey.readings().get(draws.nextInt(survey.readings().size()));
      add(expected, nominal.watts(phases, reading.lit()));
    }
    double highest = IntStream.range(0, ports).mapToDouble(this::gain).max().orElse(0);
    meanWatts = new double[ports];
    Arrays.setAll(meanWatts, port -> isLit(port, highest) ? measured[port].getMean() : 0);
    InputException.require(
        Arrays.stream(measured).anyMatch(port -> port.getMax() >= 0),
        "every power is negative: they must be on a linear scale, not in dBm");
    InputException.require(
        Arrays.stream(meanWatts).sum() > 0,
        "every port is dark or ignores the heaters: check the laser, the fibres and the driver");
  }

  /** Each port's mean reading, or zero if it is dark. */
  double[] meanWatts() {
    return meanWatts.clone();
  }

  /** The design, with the gains that give each port its mean reading, or all ports their sum. */
  FittedChip start() {
    double[] gains = new double[meanWatts.length];
    double common = Arrays.stream(meanWatts).sum() / total(expected);
    Arrays.setAll(gains, port -> meanWatts[port] > 0 ? Math.log(random ? gain(port) : common) : 0);
    return nominal.with(ParameterGroup.GAINS, gains);
  }

  private double gain(int port) {
    // Below this, only the leak of a closed input reaches the port.
    boolean reached = expected[port].getMean() > 1e-9 * total(expected);
    return reached ? measured[port].getMean() / expected[port].getMean() : 0;
  }

  private boolean isLit(int port, double highestGain) {
    double contrast = measured[port].getStandardDeviation() / measured[port].getMean();
    double designed = expected[port].getStandardDeviation() / expected[port].getMean();
    return gain(port) > Math.max(0, 1e-3 * highestGain)
        && (!random || contrast >= designed / 6)
        && (!random || contrast < 1 + 2.5 * designed);
  }

  private static double total(SummaryStatistics[] ports) {
    return Arrays.stream(ports).mapToDouble(SummaryStatistics::getMean).sum();
  }

  private static SummaryStatistics[] statistics(int ports) {
    SummaryStatistics[] each = new SummaryStatistics[ports];
    Arrays.setAll(each, port -> new SummaryStatistics());
    return each;
  }

  private static void add(SummaryStatistics[] ports, double[] watts) {
    for (int port = 0; port < ports.length; port++) {
      ports[port].addValue(watts[port]);
    }
  }
}
