package eigenlight.chip.fit;

import eigenlight.engine.Propagator;
import eigenlight.optics.ChipDesign;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The parameters that a twin of one design has, and their places in one vector. Immutable. */
final class Layout {
  final ChipDesign design;
  final int heaters;
  final int ports;
  final Crosstalk crosstalk;
  final OpticalFlaws optics;
  final int size;

  @SuppressWarnings("ThreadLocalUsage") // An engine belongs to one design and to one thread.
  final ThreadLocal<Propagator> engine;

  private final Map<ParameterGroup, int[]> places = new EnumMap<>(ParameterGroup.class);

  Layout(ChipDesign design) {
    this.design = design;
    heaters = design.heaters();
    ports = design.ports();
    Numbering numbering = new Numbering();
    crosstalk = new Crosstalk(design, numbering);
    optics = new OpticalFlaws(design, numbering);
    for (ParameterGroup group : ParameterGroup.values()) {
      numbering.add(
          group,
          switch (group) {
            case EFFICIENCY, SAG, FAR_CROSSTALK -> 1;
            case OFFSETS, EFFICIENCIES, SAGS, BACKGROUNDS, PHASE_DRIFTS, PHASE_SHIFTS -> heaters;
            case GAINS, DARK_LEVELS, COMPRESSIONS, GAIN_DRIFTS, GAIN_SHIFTS -> ports;
            case SWITCH_LEAKS -> design.isSwitched() ? 2 * design.inputs() : 0;
            default -> 0; // The crosstalk and the optics have numbered these.
          });
      places.put(group, numbering.places(group));
    }
    size = numbering.size();
    engine = ThreadLocal.withInitial(() -> new Propagator(design));
  }

  int[] places(ParameterGroup group) {
    return Objects.requireNonNull(places.get(group));
  }

  /** The place of one member of a group. */
  int at(ParameterGroup group, int member) {
    return places(group)[member];
  }

  /** A parameter that all heaters share, plus one heater's own. */
  double sum(double[] values, ParameterGroup all, ParameterGroup each, int heater) {
    return values[at(all, 0)] + values[at(each, heater)];
  }
}
