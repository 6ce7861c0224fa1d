package eigenlight.chip;

import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.Floorplan;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.chip.fit.Residuals;
import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Section;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Migrates a twin of format version 1, which is always of the paper's chip. */
final class TwinVersion1 {
  private static final ChipDesign PAPER = ChipDesign.paper();

  /** The groups that kept their names and meanings. */
  private static final List<ParameterGroup> KEPT =
      List.of(
          ParameterGroup.EFFICIENCY,
          ParameterGroup.EFFICIENCIES,
          ParameterGroup.SAG,
          ParameterGroup.SAGS,
          ParameterGroup.BACKGROUNDS,
          ParameterGroup.INPUT_LEVELS,
          ParameterGroup.INPUT_ARMS,
          ParameterGroup.ARM_AMPLITUDES,
          ParameterGroup.DARK_LEVELS,
          ParameterGroup.PHASE_DRIFTS,
          ParameterGroup.GAIN_DRIFTS,
          ParameterGroup.PHASE_SHIFTS,
          ParameterGroup.GAIN_SHIFTS);

  /**
   * Version 1 kept no held-out error. That is about this many times the error of the fit itself.
   */
  private static final double HELD_OUT_RATIO = 1.6;

  private TwinVersion1() {}

  static Twin read(JsonObject json) {
    JsonObject terms = json.object("terms");
    boolean absorber = json.flag("absorber");
    FittedChip device =
        FittedChip.of(absorber ? PAPER : PAPER.linear())
            .withDeadHeaters(Set.copyOf(json.integers("deadHeaters")))
            .with(ParameterGroup.OFFSETS, offsets(terms))
            .with(ParameterGroup.GAINS, terms.numbers("gain"));
    for (ParameterGroup group : KEPT) {
      device = device.with(group, terms.numbers(Names.of(group)));
    }
    device = withAbsorbers(withCrosstalk(device, terms), terms);
    Survey survey =
        new Survey(
            json.text("chip"),
            device.design(),
            Control.VOLTS,
            TwinFile.readings(json, "volts", PAPER));
    double maxVolts = json.number("maxVolts");
    InputException.require(
        survey.range().getMin() >= 0 && survey.range().getMax() <= maxVolts,
        "'volts' must lie from 0 to 'maxVolts'");
    double[] meanWatts = new double[PAPER.ports()];
    Arrays.setAll(
        meanWatts,
        port -> survey.readings().stream().mapToDouble(r -> r.watts()[port]).average().orElse(0));
    for (int port : json.integers("darkPorts")) {
      InputException.require(port >= 0 && port < meanWatts.length, "'darkPorts' names no port");
      meanWatts[port] = 0;
    }
    Residuals own = Residuals.of(device, survey.observations(0, meanWatts));
    return new Twin(
        survey,
        device,
        new Twin.Range(0, maxVolts),
        meanWatts,
        HELD_OUT_RATIO * own.error(),
        own.noise().times(HELD_OUT_RATIO));
  }

  // Each arm had a phase of its own. Those move exactly into the offsets on either side of it.
  private static double[] offsets(JsonObject terms) {
    double[] offsets = terms.numbers("offset", PAPER.heaters());
    double[] arms = terms.numbers("arm-phases", 60);
    double[] entering = new double[PAPER.inputs()];
    int arm = 0;
    for (Section section : PAPER.sections()) {
      if (section.layer() < 0 || section.shifted().isEmpty()) {
        continue;
      }
      double[] leaving = new double[section.outputs()];
      double moved = 0;
      for (int channel = 0; channel < section.inputs(); channel++) {
        offsets[section.heaters().get(channel)] += entering[channel] + moved;
        if (channel < leaving.length) {
          leaving[channel] = arms[arm] - moved;
          moved += arms[arm + 1] - arms[arm];
          arm += 2;
        }
      }
      entering = leaving;
    }
    return offsets;
  }

  // The background once left out the four nearest heaters, so it is taken off their own shares.
  private static FittedChip withCrosstalk(FittedChip device, JsonObject terms) {
    Floorplan plan = new Floorplan(PAPER);
    double[] kinds = terms.numbers("crosstalk", 30);
    double[][] near = {
      terms.numbers("neighbours", 2 * PAPER.heaters()),
      terms.numbers("second-neighbours", 2 * PAPER.heaters())
    };
    double[] backgrounds = device.get(ParameterGroup.BACKGROUNDS);
    return device.withCrosstalk(
        (heater, source) -> kinds[kind(plan, heater, source)],
        (heater, source) ->
            Math.abs(heater - source) > 2
                ? 0
                : near[Math.abs(heater - source) - 1][2 * heater + (source < heater ? 0 : 1)]
                    - backgrounds[heater]);
  }

  // Eight distances among the modulators and eight in a row of the mesh; three gaps between rows,
  // each at four distances across; the two arms of one input; and the ends of two rows.
  private static int kind(Floorplan plan, int heater, int source) {
    int rows = plan.rowsApart(heater, source);
    int places = Math.abs(heater - source);
    if (rows > 0) {
      int across = Math.min(3, (int) plan.channelsApart(heater, source));
      return places == 1 ? 29 : 16 + 4 * (Math.min(rows, 3) - 1) + across;
    }
    boolean modulators = heater < PAPER.modulatorHeaters();
    return modulators && heater / 2 == source / 2
        ? 28
        : (modulators ? 0 : 8) + Math.min(places, 8) - 1;
  }

  // Each α_S was a sum of relative errors, and is now a product.
  private static FittedChip withAbsorbers(FittedChip device, JsonObject terms) {
    int count = PAPER.nonlinearElements();
    double[] laser = terms.numbers("laser", 1);
    double depth = 1 + terms.numbers("depth", 1)[0];
    double[] depths = terms.numbers("depths", count);
    double[] saturations = terms.numbers("saturations", count);
    if (device.design().nonlinearElements() == 0) {
      return device;
    }
    double common = Math.log(Math.max(1e-6, depth));
    double[] own = new double[2 * count];
    Arrays.setAll(
        own,
        i ->
            i < count
                ? Math.log(Math.max(1e-6, depth + depths[i])) - common
                : saturations[i - count]);
    return device
        .with(ParameterGroup.LASER, laser)
        .with(ParameterGroup.NONLINEARITY, common)
        .with(ParameterGroup.ELEMENTS, own);
  }
}
