package eigenlight.optics;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * How one fabricated chip departs from its network's design. Start from {@link #IDEAL}; whatever is
 * not set is as designed. Immutable.
 */
public final class Hardware {
  public static final Hardware IDEAL = new Hardware(Map.of(), Map.of(), Map.of(), Set.of());

  /** A complex factor on an arm's designed weight. */
  record ArmError(double amplitude, double radians) {}

  /** The least and greatest field magnitude that an input can make. */
  record Reach(double least, double greatest) {}

  private final Map<Integer, ArmError> arms;
  private final Map<Integer, Absorber> absorbers;
  private final Map<Integer, Reach> reaches;
  private final Set<Integer> stuckPhases;

  private Hardware(
      Map<Integer, ArmError> arms,
      Map<Integer, Absorber> absorbers,
      Map<Integer, Reach> reaches,
      Set<Integer> stuckPhases) {
    this.arms = arms;
    this.absorbers = absorbers;
    this.reaches = reaches;
    this.stuckPhases = stuckPhases;
  }

  /**
   * Multiplies an arm's designed weight by {@code amplitude·e^(i·radians)}.
   *
   * @param phase the shifter that the arm follows, counted layer by layer
   * @param side 0 for the arm towards the lower output, 1 for the upper
   */
  public Hardware withArm(int phase, int side, double amplitude, double radians) {
    ArmError error = new ArmError(amplitude, radians);
    return new Hardware(plus(arms, 2 * phase + side, error), absorbers, reaches, stuckPhases);
  }

  /** Replaces one absorber. They are counted channel by channel, through all absorber layers. */
  public Hardware withAbsorber(int index, Absorber absorber) {
    return new Hardware(arms, plus(absorbers, index, absorber), reaches, stuckPhases);
  }

  /** Clips an input's field magnitude to this range, in place of the network's field limit. */
  public Hardware withReach(int input, double least, double greatest) {
    Reach reach = new Reach(least, greatest);
    return new Hardware(arms, absorbers, plus(reaches, input, reach), stuckPhases);
  }

  /** Keeps training from moving a phase, as for a dead heater. */
  public Hardware withStuckPhase(int phase) {
    Set<Integer> more = new HashSet<>(stuckPhases);
    more.add(phase);
    return new Hardware(arms, absorbers, reaches, more);
  }

  public boolean isStuck(int phase) {
    return stuckPhases.contains(phase);
  }

  ArmError arm(int phase, int side) {
    return arms.getOrDefault(2 * phase + side, new ArmError(1, 0));
  }

  Absorber absorber(int index) {
    return absorbers.getOrDefault(index, Absorber.GRAPHENE);
  }

  Reach reach(int input, Network network) {
    return reaches.getOrDefault(input, new Reach(0, network.fieldLimit()));
  }

  boolean clips(Network network) {
    return !reaches.isEmpty() || Double.isFinite(network.fieldLimit());
  }

  private static <T> Map<Integer, T> plus(Map<Integer, T> map, int key, T value) {
    Map<Integer, T> more = new HashMap<>(map);
    more.put(key, value);
    return more;
  }
}
