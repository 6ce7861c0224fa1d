package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.io.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A chip as drawn: its mesh, how light enters, its nonlinearity, its heaters and its physical
 * budget. Training, the simulated chip, twins and benches all derive from it. Immutable.
 *
 * <p>{@code ChipDesign.of("8 m8").lit(4)} is a Clements mesh with the laser on input 4. Heaters are
 * numbered from the modulators, if there are any, and then layer by layer, unless {@link
 * #withHeaterNames} gives another order.
 */
public final class ChipDesign {
  /** The field of a lit or fully open input. So intensity 256 is one input's share of the laser. */
  public static final double FULL_FIELD = 16;

  private static final ChipDesign PAPER = of("9 n2 a n3");

  /** How light enters the mesh. */
  enum Entry {
    /** Each input has the paper's modulator: two heaters, and 16·(e^(iθa) + e^(iθb)) / 2. */
    MODULATORS,
    /** The laser always enters the same inputs. */
    FIXED,
    /** Each reading says which inputs are lit. */
    SWITCHED
  }

  /** Where the two shifters of each MZI lie, in a mesh's {@code m} columns. */
  public enum Cell {
    /** The outer shifter, a coupler, the inner shifter and a coupler. */
    BEFORE,
    /** A coupler, the inner shifter, a coupler and the outer shifter. */
    AFTER,
    /** A shifter on each inner arm, and none outside. */
    SYMMETRIC
  }

  /** Which of an MZI's two channels holds its shifters. The lower has the lower number. */
  public enum Arm {
    LOWER,
    UPPER
  }

  /**
   * The mesh as it was built and wired up.
   *
   * @param heaters their names in the order of a reading's settings, or none for the mesh's own
   * @param watched the outputs that have a meter, or none if all do, in their own order
   */
  record Build(Mesh mesh, Cell cell, Arm arm, List<String> heaters, List<Integer> watched) {
    Build {
      heaters = List.copyOf(heaters);
      watched = List.copyOf(watched);
    }

    static Build of(Mesh mesh, Cell cell, Arm arm) {
      List<String> heaters = mesh.isNetlist() ? mesh.netlist().heaters() : List.of();
      return mesh.count(Layer.Kind.MZIS) > 0
          ? new Build(mesh, cell, arm, heaters, List.of())
          : new Build(mesh, Cell.BEFORE, Arm.LOWER, heaters, List.of());
    }
  }

  /** The figures that all of a chip's heaters share. The current's limit is 0 if volts are set. */
  record Heater(double piVolts, double ohms, double maxVolts, double maxMilliamps) {
    static final Heater PAPER = new Heater(2.11, 2.11 * 2.11 / 10.2e-3, 3.3, 0);

    Heater {
      require(piVolts > 0 && piVolts <= 1000, "'piVolts' must be above 0 and at most 1000");
      require(ohms >= 1 && ohms <= 1e12, "'ohms' must be from 1 to 1e12");
      require(maxVolts > 0 && maxVolts <= 1000, "'maxVolts' must be above 0 and at most 1000");
    }
  }

  private final Build build;
  private final Mesh mesh;
  private final Entry entry;
  private final List<Integer> fixed;
  private final Nonlinearity nonlinearity;
  private final Heater heater;
  private final Budget budget;
  private final int heaters;
  private final int ports;
  private final HeaterNames names;
  private volatile @Nullable List<Section> sections;

  private ChipDesign(
      Build build,
      Entry entry,
      List<Integer> fixed,
      Nonlinearity nonlinearity,
      Heater heater,
      Budget budget) {
    this.build = build;
    mesh = build.mesh();
    this.entry = entry;
    this.fixed = List.copyOf(fixed);
    this.heater = heater;
    this.budget = budget;
    heaters = modulatorHeaters() + mesh.phases();
    ports = build.watched().isEmpty() ? mesh.outputs() : build.watched().size();
    names = HeaterNames.of(mesh, modulatorHeaters(), build.heaters());
    for (int output : build.watched()) {
      require(
          output >= 0 && output < outputs(),
          "'watched' names output " + output + ", and the mesh has 0 to " + (outputs() - 1));
    }
    for (int input : fixed) {
      if (input < 0 || input >= mesh.inputs()) {
        throw new InputException(
            "'lit' names input " + input + ", and the mesh has 0 to " + (mesh.inputs() - 1));
      }
    }
    this.nonlinearity =
        budget.has(Budget.Key.SATURATION_MILLIWATTS) ? rated(nonlinearity) : nonlinearity;
  }

  /** The paper's chip: 9 modulated inputs, 35 mesh phases, a graphene absorber and 4 ports. */
  public static ChipDesign paper() {
    return PAPER;
  }

  /** A mesh such as {@code "8 m8"}, with the paper's modulators, absorber and heaters. */
  public static ChipDesign of(String shape) {
    return of(Mesh.parse(shape));
  }

  public static ChipDesign of(Mesh mesh) {
    Build build = Build.of(mesh, Cell.BEFORE, Arm.LOWER);
    return new ChipDesign(
        build, Entry.MODULATORS, List.of(), Nonlinearities.graphene(), Heater.PAPER, Budget.IDEAL);
  }

  /** A Clements mesh with the laser on its middle input. */
  public static ChipDesign clements(int modes) {
    return of(Mesh.clements(modes)).lit(modes / 2);
  }

  /** Reads a chip file or a netlist. If it names a nonlinearity of your own, pass that too. */
  public static ChipDesign load(Path file, Nonlinearity... own) {
    return ChipFile.load(file, List.of(own));
  }

  public static ChipDesign load(String file, Nonlinearity... own) {
    return load(Path.of(file), own);
  }

  public void save(Path file) {
    ChipFile.FORMAT.write(file, toJson());
  }

  public void save(String file) {
    save(Path.of(file));
  }

  /** Reads the keys of a chip file from within another file. */
  public static ChipDesign fromJson(JsonObject json, Nonlinearity... own) {
    return ChipFile.read(json, json, List.of(own));
  }

  public Map<String, Object> toJson() {
    return ChipFile.write(this);
  }

  /** The laser enters these inputs, in phase and with no modulator. */
  public ChipDesign lit(int first, int... more) {
    return lit(listOf(first, more));
  }

  ChipDesign lit(List<Integer> inputs) {
    List<Integer> sorted = List.copyOf(new TreeSet<>(inputs));
    require(
        !sorted.isEmpty() && sorted.size() == inputs.size(),
        "'lit' must name at least one input, and each only once");
    return new ChipDesign(build, Entry.FIXED, sorted, nonlinearity, heater, budget);
  }

  /** The inputs that are lit while the chip solves. With a switch, that is the middle one. */
  public List<Integer> lit() {
    List<Integer> inputs = new ArrayList<>(fixed);
    for (int input = 0; entry != Entry.FIXED && input < inputs(); input++) {
      if (entry == Entry.MODULATORS || input == inputs() / 2) {
        inputs.add(input);
      }
    }
    return List.copyOf(inputs);
  }

  /** A switch chooses the lit inputs for each reading. */
  public ChipDesign switched() {
    return new ChipDesign(build, Entry.SWITCHED, List.of(), nonlinearity, heater, budget);
  }

  /** Each input has the paper's two-heater modulator. */
  public ChipDesign modulated() {
    return new ChipDesign(build, Entry.MODULATORS, List.of(), nonlinearity, heater, budget);
  }

  /**
   * The same process with another mesh. The heaters' names and the watched outputs belong to the
   * old mesh, so they stay only if the two differ in nothing but nonlinear elements.
   */
  public ChipDesign with(Mesh other) {
    return with(
        other.linear().equals(mesh.linear())
            ? new Build(other, cell(), arm(), build.heaters(), build.watched())
            : Build.of(other, cell(), arm()));
  }

  /** The same process with the circuit of a netlist file, and its heaters and watched outputs. */
  public ChipDesign withNetlist(Path file) {
    return with(load(file, nonlinearity).build);
  }

  public ChipDesign withNetlist(String file) {
    return withNetlist(Path.of(file));
  }

  public ChipDesign withCell(Cell other) {
    requireMzis("cell", other == Cell.BEFORE);
    return with(new Build(mesh, other, arm(), build.heaters(), build.watched()));
  }

  /** It makes no difference to a symmetric cell. */
  public ChipDesign withArm(Arm other) {
    requireMzis("arm", other == Arm.LOWER);
    return with(new Build(mesh, cell(), other, build.heaters(), build.watched()));
  }

  private void requireMzis(String key, boolean usual) {
    require(
        usual || mesh.count(Layer.Kind.MZIS) > 0,
        "'" + key + "' is for the m columns of a shape, and " + mesh + " has none");
  }

  private ChipDesign with(Build other) {
    return new ChipDesign(other, entry, fixed, nonlinearity, heater, budget);
  }

  private ChipDesign with(Heater other) {
    return new ChipDesign(build, entry, fixed, nonlinearity, other, budget);
  }

  /** Puts this in every nonlinear layer of the mesh. */
  public ChipDesign with(Nonlinearity other) {
    other.requireSound();
    return new ChipDesign(build, entry, fixed, other, heater, budget);
  }

  public ChipDesign with(Absorber other) {
    return with(Nonlinearities.of(other));
  }

  public ChipDesign with(Budget other) {
    return new ChipDesign(build, entry, fixed, nonlinearity, heater, other);
  }

  /** Sets one figure of the budget, such as {@code with(Budget.Key.COUPLER_LOSS_DB, 0.2)}. */
  public ChipDesign with(Budget.Key key, double value) {
    return with(budget.with(key, value));
  }

  /** The volts for a phase of π, which may be a guess, the resistance, and the highest volts. */
  public ChipDesign withHeaters(double piVolts, double ohms, double maxVolts) {
    return with(new Heater(piVolts, ohms, maxVolts, heater.maxMilliamps()));
  }

  /**
   * The heaters are driven by a current source, so every setting is in milliamps, up to this limit.
   * {@link #maxVolts} is then the limit on the voltage behind that current.
   */
  public ChipDesign withCurrentDrive(double maxMilliamps) {
    require(
        maxMilliamps > 0 && maxMilliamps <= 10_000,
        "'maxMilliamps' must be above 0 and at most 10000");
    return with(new Heater(piVolts(), ohms(), maxVolts(), maxMilliamps));
  }

  /** The same chip with another limit on its settings, in the drive's unit. */
  public ChipDesign withMaxSetting(double limit) {
    return isCurrentDriven() ? withCurrentDrive(limit) : withHeaters(piVolts(), ohms(), limit);
  }

  /** The same chip with no nonlinear element. */
  public ChipDesign linear() {
    return with(mesh.linear());
  }

  public Cell cell() {
    return build.cell();
  }

  public Arm arm() {
    return build.arm();
  }

  /** Only these outputs have a meter, and a reading gives their powers in this order. */
  public ChipDesign watched(int first, int... more) {
    return watched(listOf(first, more));
  }

  public ChipDesign watched(List<Integer> outputs) {
    require(
        !outputs.isEmpty() && new TreeSet<>(outputs).size() == outputs.size(),
        "'watched' must name at least one output, and each only once");
    List<Integer> watched = outputs.equals(Wiring.every(outputs())) ? List.of() : outputs;
    return with(new Build(mesh, cell(), arm(), build.heaters(), watched));
  }

  /** The output that each port's meter is on. */
  public List<Integer> watched() {
    return build.watched().isEmpty() ? Wiring.every(ports) : build.watched();
  }

  /**
   * Lists the heaters in the order of a reading's settings. The names are those of a netlist's
   * shifters. A shape takes any names in its own order, or {@code shifter0…} in another.
   */
  public ChipDesign withHeaterNames(List<String> order) {
    require(!order.isEmpty() || mesh.phases() == 0, "'heaters' is empty");
    return with(new Build(mesh, cell(), arm(), order, build.watched()));
  }

  /** A heater's name, which is such as {@code shifter7} unless the chip file gives another. */
  public String heaterName(int heater) {
    return names.shown().get(heater);
  }

  /** A heater as messages call it: {@code heater 7}, or {@code heater 7 (A1)} if it is named. */
  public String describeHeater(int heater) {
    String name = heaterName(heater);
    return "heater " + heater + (name.equals("shifter" + heater) ? "" : " (" + name + ")");
  }

  /**
   * Whether the same settings mean the same on both chips: they have the same circuit, heaters in
   * the same order and meters on the same outputs. How the laser enters unmodulated inputs, the
   * drive, names and physical figures may differ. Compare {@link #linear} designs to ignore
   * nonlinear elements too.
   */
  public boolean hasWiringOf(ChipDesign other) {
    return wiring().equals(other.wiring());
  }

  public Mesh mesh() {
    return mesh;
  }

  public int inputs() {
    return mesh.inputs();
  }

  /** The mesh's outputs, with a meter or without. */
  public int outputs() {
    return mesh.outputs();
  }

  /** The number of powers in a reading: one for each {@link #watched} output. */
  public int ports() {
    return ports;
  }

  public int heaters() {
    return heaters;
  }

  /** Heaters 2k and 2k+1 warm the arms of input k's modulator. */
  public int modulatorHeaters() {
    return hasModulators() ? 2 * inputs() : 0;
  }

  public boolean hasModulators() {
    return entry == Entry.MODULATORS;
  }

  public boolean isSwitched() {
    return entry == Entry.SWITCHED;
  }

  /** The channels that the laser can feed: each modulator's two arms, or else the inputs. */
  public int sources() {
    return hasModulators() ? modulatorHeaters() : inputs();
  }

  /** A source's field while the chip solves. */
  public double sourceField(int source) {
    Objects.checkIndex(source, sources());
    return hasModulators() || lit().contains(source) ? FULL_FIELD : 0;
  }

  public Nonlinearity nonlinearity() {
    return nonlinearity;
  }

  public double piVolts() {
    return heater.piVolts();
  }

  public double ohms() {
    return heater.ohms();
  }

  /** The electrical power for a phase of π. */
  public double piMilliwatts() {
    return 1e3 * piVolts() * piVolts() / ohms();
  }

  /** The chip's rating. */
  public double maxVolts() {
    return heater.maxVolts();
  }

  /** Whether settings are currents in milliamps. Otherwise they are volts. */
  public boolean isCurrentDriven() {
    return heater.maxMilliamps() > 0;
  }

  /** The highest current: the limit of a current drive, or else what flows at the rated volts. */
  public double maxMilliamps() {
    return isCurrentDriven() ? heater.maxMilliamps() : 1e3 * maxVolts() / ohms();
  }

  /** The settings' name in files: {@code volts} or {@code milliamps}. */
  public String drive() {
    return isCurrentDriven() ? "milliamps" : "volts";
  }

  /** The settings' unit: {@code V} or {@code mA}. */
  public String unit() {
    return isCurrentDriven() ? "mA" : "V";
  }

  /** The highest setting, in the drive's unit. A current must keep to the rated volts too. */
  public double maxSetting() {
    return isCurrentDriven() ? Math.min(maxMilliamps(), 1e3 * maxVolts() / ohms()) : maxVolts();
  }

  /** The setting for a phase of π, in the drive's unit. The phase grows as its square. */
  public double piSetting() {
    return isCurrentDriven() ? 1e3 * piVolts() / ohms() : piVolts();
  }

  /** The phase that a heater adds at the chip's rating. A model may ask for any up to 2π. */
  public double maxRadians() {
    return Math.PI * Math.pow(maxSetting() / piSetting(), 2);
  }

  /** The step between a DAC's settings, in the drive's unit, or 0 if they are exact. */
  public double dacStep() {
    return budget.has(Budget.Key.DAC_BITS)
        ? maxSetting() / (Math.pow(2, budget.get(Budget.Key.DAC_BITS)) - 1)
        : 0;
  }

  public Budget budget() {
    return budget;
  }

  /** The power in a waveguide of this intensity, or NaN if the laser's power is not given. */
  public double milliwatts(double intensity) {
    double share = budget.get(Budget.Key.LASER_MILLIWATTS) / lit().size();
    share *= Math.pow(10, -budget.treeLossDb(lit().size()) / 10);
    return share * facet() * intensity / (FULL_FIELD * FULL_FIELD);
  }

  /** The power that reaches a detector from a port of this intensity. */
  public double detectedMilliwatts(double intensity) {
    return facet() * milliwatts(intensity);
  }

  /** The chip's netlist, with its modulators, whether a shape or a file gave it. */
  public Schematic schematic() {
    HeaterNames instances = names.asInstances();
    Schematic whole = Slice.join(inputs(), slices(instances.own()));
    if (hasModulators()) {
      whole = Modulators.before(whole, instances.own().subList(0, modulatorHeaters()));
    }
    return whole.withHeaters(instances.shifters());
  }

  /** Writes a netlist that SAX loads, and that {@link #load} reads as the same chip. */
  public void saveNetlist(Path file) {
    ChipFile.saveNetlist(file, this);
  }

  /** The netlist cut into slices, from the sources to the ports, as simulations need it. */
  public List<Section> sections() {
    List<Section> known = sections;
    if (known == null) {
      known = Wiring.of(this);
      sections = known;
    }
    return known;
  }

  /**
   * The sections as JSON, for a model file, so that another program can run it without laying a
   * netlist out. There are none for a plain shape, whose sections are easy to work out.
   */
  public List<Map<String, Object>> sectionsToJson() {
    boolean plain =
        !mesh.isNetlist()
            && cell() == Cell.BEFORE
            && arm() == Arm.LOWER
            && names.shifters().equals(names.own())
            && build.watched().isEmpty();
    return plain ? List.of() : sections().stream().map(Section::toJson).toList();
  }

  /** The number of arms in all sections. */
  public int arms() {
    int arms = 0;
    for (Section section : sections()) {
      arms += section.arms().size();
    }
    return arms;
  }

  /** A shape has one for each channel of each nonlinear layer. */
  public int nonlinearElements() {
    int elements = 0;
    for (Section section : sections()) {
      elements += section.kind() == Layer.Kind.NONLINEAR ? section.elements().size() : 0;
    }
    return elements;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ChipDesign that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    boolean nonlinear = mesh.count(Layer.Kind.NONLINEAR) > 0;
    String lit = fixed.size() == inputs() ? "every input" : fixed.toString();
    return Text.format(
        "%s%s with %s%s, %d heaters%s and %d ports",
        mesh,
        cell() == Cell.BEFORE && arm() == Arm.LOWER
            ? ""
            : Text.format(" (cell %s, arm %s)", Names.of(cell()), Names.of(arm())),
        hasModulators() ? "modulated inputs" : isSwitched() ? "switched inputs" : lit + " lit",
        nonlinear ? ", " + nonlinearity.name() : "",
        heaters,
        isCurrentDriven() ? " driven by current" : "",
        ports);
  }

  HeaterNames names() {
    return names;
  }

  /** The mesh's components, whose shifters take these names after the modulators have theirs. */
  List<Slice> slices(List<String> shifters) {
    return mesh.isNetlist()
        ? mesh.slices()
        : ShapeLayout.of(mesh, cell(), arm(), shifters.subList(modulatorHeaters(), heaters));
  }

  // What the sections do to light, without losses and whatever their layers are called.
  private List<Object> wiring() {
    List<Object> wiring = new ArrayList<>(List.of(sources(), hasModulators()));
    for (Section each : with(Budget.IDEAL).sections()) {
      boolean gain = each.kind() == Layer.Kind.GAIN;
      wiring.add(List.of(each.shifted(), each.heaters(), each.arms(), each.elements(), gain));
    }
    return wiring;
  }

  private List<Object> parts() {
    return List.of(
        mesh, cell(), arm(), names, watched(), entry, fixed, nonlinearity, heater, budget);
  }

  private static List<Integer> listOf(int first, int... more) {
    List<Integer> all = new ArrayList<>(List.of(first));
    for (int number : more) {
      all.add(number);
    }
    return all;
  }

  private double facet() {
    return Math.pow(budget.amplitude(Budget.Key.FACET_LOSS_DB), 2);
  }

  // The absorber with its saturation power in the mesh's units of intensity.
  private Nonlinearity rated(Nonlinearity absorber) {
    require(
        budget.has(Budget.Key.LASER_MILLIWATTS) && Nonlinearities.isAbsorber(absorber),
        "'saturationMilliwatts' needs 'laserMilliwatts', and the saturable absorber");
    return absorber.with(
        "saturationIntensity", budget.get(Budget.Key.SATURATION_MILLIWATTS) / milliwatts(1));
  }
}
