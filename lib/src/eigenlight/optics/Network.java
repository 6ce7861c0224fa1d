package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.Names;
import eigenlight.io.Text;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A chip with the electronics around it, untrained. Immutable.
 *
 * <p>The feed, encoding and detector are open until you choose them with {@code with}. A recipe may
 * fill in what is open, and never changes what you chose.
 *
 * <p>A network may read its chip several times for one answer. Each such pass sets every phase as
 * an affine function of the inputs and of the earlier passes' powers, and the answer is affine in
 * all the powers. That gives a small chip depth and skip connections, and light stays the only
 * nonlinearity.
 */
public final class Network {
  public static final int MAX_ORDER = 16;
  public static final int MAX_FEATURES = 256;
  public static final int MAX_PASSES = 64;
  private static final int MAX_FEED_WEIGHTS = 2_000_000;

  private final int features;
  private final int outputs;
  private final ChipDesign chip;
  private final @Nullable Feed feed;
  private final @Nullable Encoding encoding;
  private final @Nullable Detector detector;
  private final double fieldLimit;
  private final int passes;
  private final int memory;

  private Network(
      int features,
      int outputs,
      ChipDesign chip,
      @Nullable Feed feed,
      @Nullable Encoding encoding,
      @Nullable Detector detector,
      double fieldLimit,
      int passes,
      int memory) {
    this.features = features;
    this.outputs = outputs;
    this.chip = chip;
    this.feed = feed;
    this.encoding = encoding;
    this.detector = detector;
    this.fieldLimit = fieldLimit;
    this.passes = passes;
    this.memory = memory;
    require(
        passes >= 1 && passes <= MAX_PASSES,
        "passes must be 1 to " + MAX_PASSES + ", not " + passes);
    require(memory >= 0, "a pass sees 0 or more earlier ones, not " + memory);
    require(
        features >= 1 && features <= MAX_FEATURES && outputs >= 1,
        "a network takes 1 to " + MAX_FEATURES + " inputs, and gives at least one output");
    require(
        chip.ports() * passes >= outputs,
        "the mesh has "
            + chip.ports()
            + " outputs, too few for "
            + outputs
            + " answers in "
            + passesInWords());
    require(
        passes == 1 || (feed() == Feed.PHASES && detector() == Detector.AFFINE),
        "several passes need the feed 'phases' and the detector 'affine'");
    require(fieldLimit > 0, "the field limit must be positive");
    if (feed().setsPhases()) {
      checkPhaseFeed();
    } else {
      checkFieldFeed();
    }
  }

  /** A solver for matrices of one order on this chip. */
  public static Network of(int order, ChipDesign chip) {
    require(order >= 2 && order <= MAX_ORDER, "the order is 2 to " + MAX_ORDER + ", not " + order);
    return of(order * (order + 1) / 2, order, chip);
  }

  /** The same on a mesh with the paper's modulators, absorber and heaters. */
  public static Network of(int order, Mesh mesh) {
    return of(order, ChipDesign.of(mesh));
  }

  /** A network from any row of {@code features} numbers to {@code outputs} others. */
  public static Network of(int features, int outputs, ChipDesign chip) {
    return of(features, outputs, chip, 1);
  }

  /** The same with several passes, which may together give more outputs than the chip has ports. */
  public static Network of(int features, int outputs, ChipDesign chip, int passes) {
    return new Network(
        features, outputs, chip, null, null, null, Double.POSITIVE_INFINITY, passes, MAX_PASSES);
  }

  /** Reads the chip this many times for one answer. */
  public Network withPasses(int count) {
    return new Network(
        features, outputs, chip, feed, encoding, detector, fieldLimit, count, memory);
  }

  /**
   * Lets each pass see only this many passes before it, in place of all. At 0 none sees another.
   */
  public Network withMemory(int count) {
    return new Network(
        features, outputs, chip, feed, encoding, detector, fieldLimit, passes, count);
  }

  /** The same chip and electronics for rows of other lengths. */
  public Network resized(int inputs, int answers) {
    return new Network(inputs, answers, chip, feed, encoding, detector, fieldLimit, passes, memory);
  }

  /** Chooses what the electronics set on the chip. */
  public Network with(Feed other) {
    return new Network(
        features, outputs, chip, other, encoding, detector, fieldLimit, passes, memory);
  }

  /** Chooses how a feed of fields turns a number into light. */
  public Network with(Encoding other) {
    return new Network(features, outputs, chip, feed, other, detector, fieldLimit, passes, memory);
  }

  /** Chooses the map from the ports to the outputs. */
  public Network with(Detector other) {
    return new Network(features, outputs, chip, feed, encoding, other, fieldLimit, passes, memory);
  }

  /** The same electronics on another chip. */
  public Network with(ChipDesign other) {
    return new Network(
        features, outputs, other, feed, encoding, detector, fieldLimit, passes, memory);
  }

  public Network with(Mesh other) {
    return with(chip.with(other));
  }

  public Network with(Nonlinearity other) {
    return with(chip.with(other));
  }

  /**
   * Clips each input's field to this magnitude. The clip is software, and so a nonlinearity in the
   * electronics that can do the work in place of the light.
   */
  public Network withFieldLimit(double limit) {
    return new Network(features, outputs, chip, feed, encoding, detector, limit, passes, memory);
  }

  /**
   * Fills in what is open with the most that the chip can do: every phase fed, or both parts of the
   * fields if those are fed, and an affine map from all detectors.
   */
  public Network completedForBest() {
    if (detector == Detector.NONE) {
      return this;
    }
    boolean fields = encoding != null || Double.isFinite(fieldLimit);
    Feed best = feed != null ? feed : fields ? Feed.LINEAR : Feed.PHASES;
    return new Network(
        features,
        outputs,
        chip,
        best,
        encoding == null && best == Feed.LINEAR ? Encoding.COMPLEX : encoding,
        detector == null ? Detector.AFFINE : detector,
        fieldLimit,
        passes,
        memory);
  }

  /** The numbers in a row of inputs. For a matrix, its upper triangle, taken row by row. */
  public int features() {
    return features;
  }

  /** The numbers in an answer. For a matrix, its order. */
  public int outputs() {
    return outputs;
  }

  public ChipDesign chip() {
    return chip;
  }

  public Mesh mesh() {
    return chip.mesh();
  }

  /** While open, the paper's linear layer, or the phases on a chip that cannot set fields. */
  public Feed feed() {
    return feed != null ? feed : chip.hasModulators() && passes == 1 ? Feed.LINEAR : Feed.PHASES;
  }

  /** It matters only to a feed that sets fields. */
  public Encoding encoding() {
    return encoding != null ? encoding : Encoding.AMPLITUDE;
  }

  public Detector detector() {
    return detector != null ? detector : feed().setsPhases() ? Detector.AFFINE : Detector.RATIO;
  }

  /** Infinite if there is no clip. */
  public double fieldLimit() {
    return fieldLimit;
  }

  /** How many ports, from the first, have their light read. */
  public int detectors() {
    return detector() == Detector.AFFINE ? chip.ports() : outputs;
  }

  /** The readings of the chip that one answer takes. */
  public int passes() {
    return passes;
  }

  /** The most passes before it that any pass sees. */
  public int memory() {
    return Math.min(memory, passes - 1);
  }

  /** The powers that one answer reads, over all its passes. */
  public int signals() {
    return passes * detectors();
  }

  /**
   * What a pass's phases depend on: the features, and then the powers that it sees, oldest first.
   */
  public int feedInputs(int pass) {
    return features + Math.min(pass, memory) * chip.ports();
  }

  /** Where a pass's phases start in the flat vector of {@link Parameters}. */
  public int firstPhase(int pass) {
    return pass * (chip.heaters() - firstHeater());
  }

  /** Where a pass's weights start there. Each fed heater has a row of {@link #feedInputs}. */
  public int firstWeight(int pass) {
    return firstPhase(passes) + fedWeights(pass);
  }

  /** The weights of the fed heaters in the first passes. */
  int fedWeights(int count) {
    int inputs = 0;
    for (int pass = 0; pass < count; pass++) {
      inputs += feedInputs(pass);
    }
    return (int) Math.min(Integer.MAX_VALUE, (long) fedHeaters() * inputs);
  }

  /** How many heaters, from the first, get another phase from the feed for every row. */
  public int fedHeaters() {
    return feed().fedHeaters(chip);
  }

  /** The first heater in {@link Part#PHASES}. A feed of fields sets the modulators by itself. */
  public int firstHeater() {
    return feed().firstHeater(chip);
  }

  /** The multiplications that the electronics do for one row, into the chip and out of it. */
  public int multiplications() {
    return Part.WEIGHTS.size(this) + Math.max(outputs, Part.PORT_SCALES.size(this));
  }

  /** The feature that an input carries when there is no linear layer. */
  public int featureAt(int input) {
    Objects.checkIndex(input, chip.inputs());
    if (chip.inputs() == features) {
      return input;
    }
    int row = Math.min(input / outputs, input % outputs);
    int column = Math.max(input / outputs, input % outputs);
    return row * outputs - row * (row + 1) / 2 + column;
  }

  /** Names each nonlinear step that software takes before the light, or is empty. */
  public String electronicNonlinearity() {
    boolean root = encoding() == Encoding.INTENSITY && feed() != Feed.DIRECT;
    String clip = "clip each field to " + Text.brief(fieldLimit);
    if (Double.isFinite(fieldLimit)) {
      return "its electronics " + (root ? "take a square root and " : "") + clip;
    }
    return root ? "its electronics take a square root" : "";
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Network that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    String name = isForMatrices() ? outputs + "x" + outputs : features + " to " + outputs;
    if (detector == Detector.NONE) {
      return name + " network: a linear layer alone";
    }
    String electronics = electronicNonlinearity();
    return Text.format(
        "%s network: %s feed, %s%s detector, %son %s%s",
        name,
        Names.of(feed()),
        feed().setsPhases() ? "" : Names.of(encoding()) + " encoding, ",
        Names.of(detector()),
        passes == 1 ? "" : passesInWords() + " ",
        chip,
        electronics.isEmpty() ? "" : "; " + electronics);
  }

  /** Whether its rows could be the upper triangles of matrices, and its answers their spectra. */
  public boolean isForMatrices() {
    return outputs > 1 && features == outputs * (outputs + 1) / 2;
  }

  private String passesInWords() {
    return passes == 1 ? "one pass" : passes + " passes";
  }

  private List<Object> parts() {
    return List.of(
        features, outputs, chip, feed(), encoding(), detector(), fieldLimit, passes, memory());
  }

  private void checkPhaseFeed() {
    require(
        encoding == null && Double.isInfinite(fieldLimit) && detector != Detector.NONE,
        "an encoding or a field limit is for a feed that sets the fields of modulated inputs");
    require(fedHeaters() > 0, "the " + Names.of(feed()) + " feed finds no heater on " + chip);
    require(
        fedWeights(passes) <= MAX_FEED_WEIGHTS,
        "a feed has at most " + MAX_FEED_WEIGHTS + " weights; take fewer passes or heaters");
  }

  private void checkFieldFeed() {
    require(
        chip.hasModulators(),
        "the " + Names.of(feed()) + " feed sets fields, which needs modulated inputs; feed phases");
    boolean square = isForMatrices() && chip.inputs() == outputs * outputs;
    require(
        feed() == Feed.LINEAR || chip.inputs() == features || square,
        "with no linear layer the mesh needs "
            + features
            + (isForMatrices() ? " or " + outputs * outputs : "")
            + " inputs");
    require(
        feed() == Feed.LINEAR || encoding != Encoding.COMPLEX,
        "the complex encoding needs a linear layer");
  }
}
