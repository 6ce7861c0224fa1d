package eigenlight.optics;

import com.google.common.math.IntMath;
import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import eigenlight.io.Text;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A chip's physical figures, as far as they are known. With none, it is lossless, its detectors add
 * no noise and its DACs are exact.
 */
public record Budget(Map<Key, Double> given) {
  public static final Budget IDEAL = new Budget(Map.of());

  /** A figure's name in a chip file, its default (NaN for none) and its range. */
  public enum Key {
    /** The laser's power in the fibre, shared equally among the inputs that it lights. */
    LASER_MILLIWATTS("laserMilliwatts", Double.NaN, 1e-6, 1e5),
    /** The laser's relative intensity noise. */
    INTENSITY_NOISE("rinDbPerHertz", -140, -250, -60),
    /** The excess loss at each level of the tree of junctions that feeds several lit inputs. */
    TREE_LOSS_DB("treeLossDb", 0, 0, 10),
    /** At each of the chip's two facets. */
    FACET_LOSS_DB("facetLossDb", 0, 0, 30),
    COUPLER_LOSS_DB("couplerLossDb", 0, 0, 10),
    /** A Y junction's excess loss; a coupler's if not given. */
    JUNCTION_LOSS_DB("junctionLossDb", Double.NaN, 0, 10),
    /** A multiport coupler's excess loss; a coupler's if not given. */
    MULTIPORT_LOSS_DB("multiportLossDb", Double.NaN, 0, 10),
    SHIFTER_LOSS_DB("shifterLossDb", 0, 0, 10),
    /** The power in a waveguide at which the absorber is half bleached. */
    SATURATION_MILLIWATTS("saturationMilliwatts", Double.NaN, 1e-9, 1e9),
    RESPONSIVITY("responsivityAmpsPerWatt", 0.9, 1e-3, 1e3),
    BANDWIDTH_HERTZ("bandwidthHertz", 1e6, 1, 1e12),
    /** The thermal noise of a detector's amplifier, as a current at its input. */
    NOISE_CURRENT("noisePicoampsPerRootHertz", 5, 0, 1e6),
    /** A heater's DAC has 2^bits evenly spaced voltages, from 0 V to the chip's rating. */
    DAC_BITS("dacBits", Double.NaN, 2, 24),
    /** A detector's converter has 2^bits steps, up to the light of all the lit inputs. */
    ADC_BITS("adcBits", 12, 2, 32),
    /** What one shifter draws on average to hold its phase; a heater's power for π if not given. */
    STATIC_MILLIWATTS("staticMilliwatts", Double.NaN, 0, 1e6),
    /** What one shifter takes to change its phase, such as the energy of its capacitance. */
    SWITCHING_PICOJOULES("switchingPicojoules", 0, 0, 1e12),
    /** A heater's thermal time constant. */
    HEATER_MICROSECONDS("heaterMicroseconds", 10, 1e-6, 1e7),
    /** The waveguide through one column of shifters and the couplers after it. */
    SECTION_MICROMETRES("sectionMicrometres", 300, 1, 1e6),
    /** The laser's light over the electrical power that it draws. */
    LASER_EFFICIENCY("laserEfficiency", 0.1, 1e-6, 1),
    /** What a heater's DAC and driver draw, besides the heater's own power. */
    DRIVER_MILLIWATTS("driverMilliwatts", 1, 0, 1e6),
    /** What a detector's amplifier and converter draw. */
    RECEIVER_MILLIWATTS("receiverMilliwatts", 10, 0, 1e6),
    /** One multiplication and addition in the maps into the chip and out of it. */
    MULTIPLY_PICOJOULES("multiplyPicojoules", 4.6, 0, 1e9),
    MULTIPLY_NANOSECONDS("multiplyNanoseconds", 1, 0, 1e9);

    private final String key;
    private final double usual;
    private final double least;
    private final double greatest;

    Key(String key, double usual, double least, double greatest) {
      this.key = key;
      this.usual = usual;
      this.least = least;
      this.greatest = greatest;
    }

    @Override
    public String toString() {
      return key;
    }
  }

  public Budget {
    Map<Key, Double> copy = new EnumMap<>(Key.class);
    copy.putAll(given);
    given = Collections.unmodifiableMap(copy);
    for (Map.Entry<Key, Double> entry : given.entrySet()) {
      Key key = entry.getKey();
      double value = entry.getValue();
      InputException.require(
          value >= key.least && value <= key.greatest,
          Text.format(
              "'%s' must be from %s to %s, not %s",
              key, Text.brief(key.least), Text.brief(key.greatest), Text.brief(value)));
      boolean counts = key == Key.DAC_BITS || key == Key.ADC_BITS;
      InputException.require(
          !counts || value == Math.rint(value), "'" + key + "' must be a whole number");
    }
  }

  public Budget with(Key key, double value) {
    Map<Key, Double> more = new LinkedHashMap<>(given);
    more.put(key, value);
    return new Budget(more);
  }

  /** The same budget with these figures back at their defaults. */
  public Budget without(Key... keys) {
    Map<Key, Double> fewer = new LinkedHashMap<>(given);
    fewer.keySet().removeAll(List.of(keys));
    return new Budget(fewer);
  }

  public boolean has(Key key) {
    return given.containsKey(key);
  }

  /** The figure as given, or else its default. */
  public double get(Key key) {
    boolean likeACoupler = key == Key.JUNCTION_LOSS_DB || key == Key.MULTIPORT_LOSS_DB;
    return given.getOrDefault(key, likeACoupler ? get(Key.COUPLER_LOSS_DB) : key.usual);
  }

  /** The loss of the tree that splits the laser among the lit inputs, in two at each level. */
  public double treeLossDb(int lit) {
    return IntMath.log2(lit, RoundingMode.CEILING) * get(Key.TREE_LOSS_DB);
  }

  /** The loss that no section holds: that tree's, and both facets'. */
  public double outsideMeshDb(int lit) {
    return treeLossDb(lit) + 2 * get(Key.FACET_LOSS_DB);
  }

  /** The share of a field's amplitude that passes a loss. */
  double amplitude(Key loss) {
    return Math.pow(10, -get(loss) / 20);
  }

  static Budget fromJson(JsonObject json) {
    Map<Key, Double> given = new EnumMap<>(Key.class);
    for (Key key : Key.values()) {
      if (json.has(key.key)) {
        given.put(key, json.number(key.key));
      }
    }
    return new Budget(given);
  }
}
