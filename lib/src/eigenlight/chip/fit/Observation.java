package eigenlight.chip.fit;

import java.util.List;

/**
 * One reading as a fit needs it.
 *
 * @param drives as {@link Heaters} defines them
 * @param age thousands of readings since the present, so negative in the past
 * @param earlier whether it belongs to an earlier run than the present one
 */
@SuppressWarnings("ArrayRecordComponent") // They are copied on the way in and out.
public record Observation(
    double[] drives, List<Integer> lit, double[] watts, double age, boolean earlier) {
  public Observation {
    drives = drives.clone();
    lit = List.copyOf(lit);
    watts = watts.clone();
  }

  @Override
  public double[] drives() {
    return drives.clone();
  }

  @Override
  public double[] watts() {
    return watts.clone();
  }
}
