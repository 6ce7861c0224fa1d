// JBang does not pass run-time options on, so those of Core.java and FastJvm.java stand here again.
//DEPS Lib.java
//RUNTIME_OPTIONS --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED
//RUNTIME_OPTIONS -Dsun.misc.unsafe.memory.access=allow -XX:+UseSerialGC -Xms32m
//RUNTIME_OPTIONS -Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=0
//RUNTIME_OPTIONS -XX:ObjectAlignmentInBytes=64 -XX:CompileCommand=quiet
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.ArmWeights::*
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.Readout::*
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.Adam::*
//RUNTIME_OPTIONS -XX:CompileCommand=dontinline,eigenlight.engine.Phases::*
//SOURCES imports.jsh

System.setProperty("eigenlight.shell", "true")
Progress.setDefault(eigenlight.cli.ProgressBar::new)

System.out.println("""
    Eigenlight. Tab completes, Ctrl-C stops a training, /exit leaves. Try:
      var data = Datasets.paper(2); var model = Recipe.best().train(Networks.paperChip(2), data)
      model.solve("4 1; 1 3")    then    Plots.correlation(model, data.test()).show()
    To train again, write  model = ...  without var: Ctrl-C then keeps the old model.""")
