package eigenlight.instruments;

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
  private final MeterModel model;
  private final BenchFile bench;
  private String identity = "";

  /** True only while every query has had its own sound answer, so the next line is not stale. */
  private boolean inStep;

  PowerMeter(String address, MeterModel model, BenchFile bench) {
    this.link = Link.open("meter", address);
    this.model = model;
    this.bench = bench;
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
      for (int port = 1; port <= model.ports; port++) {
        model.setUp(port, bench.wavelengthNm(), bench.averagingMillis()).forEach(link::send);
      }
      checkSettings();
      inStep = true;
    }
    return identity;
  }

  /** Starts a measurement, which {@link #collect} then waits for. */
  void trigger(int port) {
    prepare();
    inStep = false;
    link.send(model.measure(port));
  }

  /** The triggered measurement, in watts. */
  double collect(int port) {
    String query = model.measure(port);
    String reply = reply(query);
    double watts = NOT_FINITE.matcher(reply).matches() ? OVERRANGE : number(reply, query);
    if (Math.abs(watts) >= OVERRANGE) {
      String where = model.ports == 1 ? "" : " on port " + port;
      throw new Glitch(link + " is overrange" + where + ": lower the laser's power");
    } else if (watts < LOWEST_WATTS || watts >= HIGHEST_WATTS) {
      throw new Glitch(
          link + " reads " + Link.quote(reply) + ", which is no likely power in watts");
    } else if (link.pollLine() != null) {
      throw new Glitch(link + " answers " + query + " with more than one line");
    }
    inStep = true;
    return watts;
  }

  // Replies come in order, so all that precedes the identity is old.
  private void identify() {
    link.send("*IDN?");
    long end = deadline();
    do {
      identity = line(end, "*IDN?");
    } while (!IDENTITY.matcher(identity).matches());
  }

  private void checkSettings() {
    String error = nextError();
    if (!NO_ERROR.matcher(error).matches()) {
      throw new Glitch(link + " refuses the settings of a " + model + ": " + Link.quote(error));
    }
    // The PM101 can keep its old wavelength without an error.
    if (model == MeterModel.PM101) {
      String query = "SENS:CORR:WAV?";
      link.send(query);
      double nm = number(reply(query), query);
      if (Math.abs(nm - bench.wavelengthNm()) > 0.5) {
        throw new Glitch(link + " stays at " + nm + " nm when set to " + bench.wavelengthNm());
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
    return Link.deadline((long) bench.timeoutMillis() + bench.averagingMillis());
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
}
