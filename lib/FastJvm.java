//RUNTIME_OPTIONS -XX:ObjectAlignmentInBytes=64 -XX:CompileCommand=quiet
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.ArmWeights::*
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.Readout::*
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.Adam::*
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.Phases::*

/**
 * Options that tune the JVM for training, and give the same numbers as without.
 *
 * <p>Arrays on cache lines save a quarter of the time. They cost some start-up time, as the JVM
 * cannot then use its class archive. The named kernels are compiled alone: inlined into a whole
 * step, they can pass C2's size limit, and it then boxes their vectors.
 */
final class FastJvm {
  private FastJvm() {}
}
