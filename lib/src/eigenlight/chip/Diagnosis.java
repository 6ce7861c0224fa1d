package eigenlight.chip;

import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;

/** Says what a twin has found wrong with its chip, one sentence each. */
final class Diagnosis {
  private static final int MAX_NAMED = 40;

  private Diagnosis() {}

  static List<String> of(Twin twin) {
    List<String> faults = new ArrayList<>();
    twin.deadHeaters().forEach(heater -> faults.add("Heater " + heater + " is dead."));
    twin.darkPorts().forEach(port -> faults.add("Port " + port + " is dark."));
    List<Integer> weak = twin.weakHeaters();
    if (!weak.isEmpty()) {
      double least = weak.stream().mapToDouble(twin::reach).min().orElse(0);
      double enough =
          twin.control()
              .setting(
                  twin.design(),
                  twin.control().drive(twin.design(), twin.maxSetting()) * 2.02 * Math.PI / least);
      faults.add(
          Text.format(
              "Within %s %s, %s cannot reach 2π: the weakest reaches %.2fπ, and needs about %s"
                  + " %2$s.",
              Text.rounded(twin.maxSetting(), 3),
              twin.control().unit(),
              heaters(weak),
              Math.floor(100 * least / Math.PI) / 100,
              Text.rounded(enough, 3)));
    }
    if (twin.drifts()) {
      faults.add(
          Text.format(
              "The phases drift by at least %.3f rad in 1,000 readings: steady the chip's"
                  + " temperature.",
              twin.drift()));
    }
    if (twin.laser() < 0.5 || twin.laser() > 2) {
      faults.add(
          Text.format(
              "The laser is too %s: it gives %s times the power that the design assumes.",
              twin.laser() > 1 ? "strong" : "weak", Text.rounded(twin.laser(), 2)));
    }
    if (!twin.hasAbsorber() && twin.survey.design().nonlinearElements() > 0) {
      faults.add(
          "The readings show no nonlinearity: either the laser is too strong and bleaches the"
              + " absorbers, or it is far too weak, or the chip has none.");
    }
    return faults;
  }

  /** Such as "heater 3" or "heaters 3, 8, 9". */
  static String heaters(List<Integer> numbers) {
    List<Integer> named = numbers.subList(0, Math.min(MAX_NAMED, numbers.size()));
    return (numbers.size() == 1 ? "heater " : "heaters ")
        + String.join(", ", named.stream().map(String::valueOf).toList())
        + (named.size() < numbers.size() ? " and " + (numbers.size() - MAX_NAMED) + " more" : "");
  }
}
