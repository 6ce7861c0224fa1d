package eigenlight.instruments;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One SCPI power meter. */
final class PowerMeter implements AutoCloseable {
  private static final Pattern IDENTITY = Pattern.compile("[^,\"]*[A-Za-z][^,\"]*(,[^,]*){2,}");
  // One digit precedes an exponent's point, so a reply that has lost its start or point fails.
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\d(\\.\\d*)?[eE][+-]?\\d+)");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(N?INF(INITY)?|NAN)");
  private static final Pattern NO_ERROR = Pattern.compile("[+-]?0+ *(,.*)?");
  private static final Pattern ERROR = Pattern.compile("[+-]?\\d+ *,.*");
  private static final double OVERRANGE = 1e20;

  // A number outside these is in dBm or has lost its exponent. Dark readings are slightly negative.
  private static final double LOWEST_WATTS = -1e-3;
  private static final double HIGHEST_WATTS = 1;

  private static final int LONGEST_ERROR_QUEUE = 100;

  private final Link link;
  private final BenchFile settings;
  private String identity = "";
  private MeterFamily family = MeterFamily.PM101;

  /** The ports in the order in which they are read, and the chip's output that each watches. */
  private final List<MeterPort> turns = new ArrayList<>();

  private final Map<MeterPort, Integer> outputs = new HashMap<>();

  /** True only while every query has had its own sound answer, so the next line is not stale. */
  private boolean inStep;

  PowerMeter(String address, BenchFile settings) {
    this.link = Link.open("meter", address);
    this.settings = settings;
  }

  /** Asks the meter what it is. Replies come in order, so all that precedes the answer is old. */
  String identify() {
    link.send("*IDN?");
    long end = deadline();
    String reply;
    do {
      reply = line(end, "*IDN?");
    } while (!IDENTITY.matcher(reply).matches());
    MeterFamily found = MeterFamily.of(reply);
    if (found == null || (!turns.isEmpty() && found != family)) {
      throw new Glitch(
          link
              + " is a "
              + Link.quote(reply)
              + "; a bench file takes an N774x, 816x, PM101 or PM103, and --bridge or"
              + " Bench.bridge takes any meter");
    }
    family = found;
    identity = reply;
    return identity;
  }

  /** How many ports the identified meter has. */
  int ports() {
    return family.ports;
  }

  /** Gives one of the chip's outputs to a port of the identified meter. */
  void watch(MeterPort port, int output) {
    if (!family.has(port)) {
      throw new InstrumentException(link + ", a " + model() + ", has no port " + port);
    }
    outputs.put(port, output);
    // Only its first channel makes a dual sensor measure, so that is read even if it is unused.
    for (MeterPort needed : List.of(new MeterPort(port.number(), 1), port)) {
      if (!turns.contains(needed)) {
        turns.add(needed);
      }
    }
    turns.sort(Comparator.comparingInt(MeterPort::number).thenComparingInt(MeterPort::channel));
  }

  /** How many queries a reading of all its ports takes. */
  int turns() {
    return turns.size();
  }

  /** Sets the meter up if it is new or has misbehaved, and returns its identity. */
  String prepare() {
    if (!inStep || link.pollLine() != null) {
      inStep = false;
      identify();
      int cleared = 0;
      while (!NO_ERROR.matcher(nextError()).matches() && cleared < LONGEST_ERROR_QUEUE) {
        cleared++;
      }
      for (MeterPort port : turns) {
        family.setUp(port, settings).forEach(link::send);
      }
      checkSettings();
      inStep = true;
    }
    return identity;
  }

  /** Starts a measurement, which {@link #collect} then waits for. */
  void trigger(int turn) {
    prepare();
    inStep = false;
    link.send(family.query(turns.get(turn)));
  }

  /** Puts the triggered measurement, in watts, at its output's place. */
  void collect(int turn, double[] watts) {
    MeterPort port = turns.get(turn);
    String query = family.query(port);
    String reply = reply(query);
    double value = NOT_FINITE.matcher(reply).matches() ? OVERRANGE : number(reply, query);
    Integer output = outputs.get(port);
    if (output != null) {
      checkPower(value, reply, port);
      watts[output] = value;
    }
    if (link.pollLine() != null) {
      throw new Glitch(link + " answers " + query + " with more than one line");
    }
    inStep = true;
  }

  private void checkPower(double watts, String reply, MeterPort port) {
    if (Math.abs(watts) >= OVERRANGE) {
      String where = family.ports == 1 ? "" : " on port " + port;
      throw new Glitch(link + " is overrange" + where + ": lower the laser's power");
    } else if (watts < LOWEST_WATTS || watts >= HIGHEST_WATTS) {
      throw new Glitch(
          link + " reads " + Link.quote(reply) + ", which is no likely power in watts");
    }
  }

  private String model() {
    return identity.split(",", -1)[1].strip();
  }

  private void checkSettings() {
    String error = nextError();
    if (!NO_ERROR.matcher(error).matches()) {
      throw new Glitch(
          link
              + ", a "
              + model()
              + ", refuses the settings of ports "
              + turns
              + ": "
              + Link.quote(error));
    }
    // The PM101 can keep its old wavelength without an error.
    if (family.isThorlabs()) {
      String query = "SENS:CORR:WAV?";
      link.send(query);
      double nm = number(reply(query), query);
      if (Math.abs(nm - settings.wavelengthNm()) > 0.5) {
        throw new Glitch(link + " stays at " + nm + " nm when set to " + settings.wavelengthNm());
      }
    }
  }

  private String nextError() {
    String query = "SYST:ERR?";
    link.send(query);
    String reply = reply(query);
    if (!NO_ERROR.matcher(reply).matches() && !ERROR.matcher(reply).matches()) {
      throw garbled(reply, query);
    }
    return reply;
  }

  // An identity here answers an earlier try at getting in step.
  private String reply(String query) {
    long end = deadline();
    String line = line(end, query);
    while (line.equals(identity)) {
      line = line(end, query);
    }
    return line;
  }

  private String line(long deadline, String query) {
    String line = link.readLine(deadline);
    if (line == null) {
      throw new Glitch(link + " does not answer " + query + " in time");
    }
    return line;
  }

  private long deadline() {
    return Link.deadline((long) settings.timeoutMillis() + settings.averagingMillis());
  }

  private double number(String reply, String query) {
    if (!NUMBER.matcher(reply).matches()) {
      throw garbled(reply, query);
    }
    return Double.parseDouble(reply);
  }

  private Glitch garbled(String reply, String query) {
    return new Glitch(link + " answers " + query + " with " + Link.quote(reply));
  }

  @Override
  public void close() {
    link.close();
  }

  @Override
  public String toString() {
    return link.toString();
  }
}
