<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- A platform for smpirun, from smpi-zoo. S4U programs take platform-s4u.xml instead. -->
  <!-- Measured: ping-pongs, sends and receives of 1 B to 1.08 MB, between node1 and node2. -->
  <!-- When: 2026-12-30T02:02:59Z. With: smpi-zoo 0.1.0. -->
  <!-- MPI library: MPICH Version: 4.0.2. -->
  <!-- Transport: not recorded. -->
  <!-- Verdict: usable, for `smpi-zoo simulate`. `smpi-zoo validate` has the errors. -->
  <config>
    <!-- From this size on, a transfer waits for its receive. -->
    <prop id="smpi/async-small-thresh" value="19522"/>
    <!-- The eager limit: from here on, MPI_Send waits too. Both sizes were measured. -->
    <prop id="smpi/send-is-detached-thresh" value="19522"/>
    <!-- Overheads. A row T:a:b gives a message of more than T bytes a + b * size seconds. -->
    <!-- The time in an MPI_Send that does not wait for its receive. -->
    <prop id="smpi/os" value="0:1.08933879e-05:6.82527682e-12;46:1.09062112e-05:2.72439067e-10;1435:1.32005862e-05:6.28727515e-10;1761:1.37918079e-05:3.015607e-10;5501:1.38979249e-05:2.75407792e-10;15134:1.38899957e-05:-2.20165039e-10;15642:8.96541786e-07:1.43063645e-09;15645:0.000228687618:-1.12467131e-08;16592:1.38618157e-05:6.11853332e-10;17433:5.97415598e-05:-1.71555473e-09;18442:3.56545354e-05:-4.40436275e-10;19521:0:0"/>
    <!-- The time that the receive of such a message adds. -->
    <prop id="smpi/or" value="0:4.54129865e-06:-6.82527682e-12;46:4.54664029e-06:1.03973121e-10;1435:1.45952156e-05:-8.09066513e-11;1761:1.40042607e-05:2.6293994e-10;5501:1.38979249e-05:2.75407792e-10;15134:1.38899957e-05:-2.20165039e-10;15642:-9.65046376e-07:2.07216077e-09;15645:-0.000228733266:1.61780043e-08;16592:-1.39412681e-05:2.20670699e-09;17433:-5.98522801e-05:4.76930807e-09;18442:-3.57966163e-05:3.21978357e-09;19521:0:0"/>
    <!-- The time in MPI_Isend. -->
    <prop id="smpi/ois" value="0:1.38216885e-05:6.06984543e-10;15645:0:7.29640701e-09;19521:1.89571833e-05:0"/>
    <!-- The transfer: the one-way time less the overheads. A row T:f holds if size + 16 is above T. -->
    <!-- The first table multiplies the route's latency. -->
    <prop id="smpi/lat-factor" value="0:0.00315243938;62:1e-05"/>
    <!-- The second multiplies its bandwidth. -->
    <!-- Factors above 1 stand for a token bucket, which lets 15.1 kB through at once. -->
    <prop id="smpi/bw-factor" value="0:87.9967544;62:404.765756;1451:1183.2214;1777:2217.01316;5517:1291.3321;15150:41.3356497;15658:9.89092165;15661:14.8474163;16608:8.52738259;17449:6.11837042;18458:4.76753646;19537:2.53444211;20786:2.15125149;23482:1.94356937;24830:1.84757309;26299:1.7567644;28176:1.67238002;30188:1.59545145;32717:1.52092151;35868:1.45080212;39778:1.38077145;45661:1.31397735;53021:1.25245749;64465:1.19397108;82068:1.13630715;121324:1.08016205;228345:1.02868026;3035390:1.00214152"/>
    <!-- Seconds in MPI_Wtime, MPI_Iprobe and MPI_Test. -->
    <prop id="smpi/wtime" value="3.5749375e-08"/>
    <prop id="smpi/iprobe" value="6.509922e-07"/>
    <prop id="smpi/test" value="6.72952566e-07"/>
    <prop id="smpi/grow-injected-times" value="no"/>
    <!-- SimGrid's safe algorithms that are nearest to the library's. -->
    <prop id="smpi/coll-selector" value="mpich"/>
    <prop id="smpi/bcast" value="binomial_tree"/>
    <prop id="smpi/reduce" value="binomial"/>
    <prop id="smpi/allgather" value="bruck"/>
    <prop id="smpi/alltoall" value="ring"/>
    <!-- Off: the measured times already hold TCP's window and acknowledgements. -->
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/crosstraffic" value="0"/>
    <!-- The speed of the machine that simulates, taken to be the one that fitted. -->
    <prop id="smpi/host-speed" value="2.78e+09f"/>
    <!-- SimGrid cannot draw this zone into a trace. The links' load is traced all the same. -->
    <prop id="tracing/platform/topology" value="no"/>
  </config>
  <!-- HOST/link, or a cluster's bw and lat, joins a node to its switch, _UP and _DOWN. -->
  <!-- HOST/loopback carries the messages inside a node. -->
  <zone id="smpi-zoo" routing="DijkstraCache">
    <prop id="smpi-zoo/burst-bytes" value="15135"/>
    <host id="node1" speed="2.78e+09f" core="2"/>
    <host id="node2" speed="2.78e+09f" core="2"/>
    <router id="switch/1"/>
    <link id="node1/link_UP" bandwidth="23627000Bps" latency="1.932e-06s" sharing_policy="SHARED"/>
    <link id="node1/link_DOWN" bandwidth="23627000Bps" latency="1.932e-06s" sharing_policy="SHARED"/>
    <link id="node2/link_UP" bandwidth="23627000Bps" latency="1.932e-06s" sharing_policy="SHARED"/>
    <link id="node2/link_DOWN" bandwidth="23627000Bps" latency="1.932e-06s" sharing_policy="SHARED"/>
    <link id="node1/loopback" bandwidth="6.48015759e+09Bps" latency="8.96729366e-07s" sharing_policy="FATPIPE"/>
    <link id="node2/loopback" bandwidth="6.48015759e+09Bps" latency="8.96729366e-07s" sharing_policy="FATPIPE"/>
    <route src="node1" dst="switch/1" symmetrical="NO"><link_ctn id="node1/link_UP"/></route>
    <route src="node2" dst="switch/1" symmetrical="NO"><link_ctn id="node2/link_UP"/></route>
    <route src="node1" dst="node1" symmetrical="NO"><link_ctn id="node1/loopback"/></route>
    <route src="node2" dst="node2" symmetrical="NO"><link_ctn id="node2/loopback"/></route>
    <route src="switch/1" dst="node1" symmetrical="NO"><link_ctn id="node1/link_DOWN"/></route>
    <route src="switch/1" dst="node2" symmetrical="NO"><link_ctn id="node2/link_DOWN"/></route>
  </zone>
</platform>
