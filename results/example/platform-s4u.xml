<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- A platform for S4U programs, from smpi-zoo. smpirun takes platform.xml instead. -->
  <!-- Measured: ping-pongs, sends and receives of 1 B to 1.08 MB, between node1 and node2. -->
  <!-- When: 2026-12-30T02:02:59Z. With: smpi-zoo 0.1.0. -->
  <!-- MPI library: MPICH Version: 4.0.2. -->
  <!-- Transport: not recorded. -->
  <!-- Verdict: usable, for `smpi-zoo simulate`. `smpi-zoo validate` has the errors. -->
  <config>
    <!-- The one network model whose factors depend on the size. It needs no MPI. -->
    <prop id="network/model" value="SMPI"/>
    <!-- The whole one-way time of an MPI message. A row T:f holds for more than T bytes. -->
    <!-- The first table multiplies the route's latency. -->
    <prop id="smpi/lat-factor" value="0:0.99964833;1435:1.79795684;15642:0.00805592555;17433:0.0103204408;18442:0.0120639811;19521:0.0172930161;20770:0.0203715449;23466:0.022547299;24814:0.0237182928;26283:0.0249437953;28160:0.0262018962;30172:0.0274648022;32701:0.0288101739;35852:0.0302021284;39762:0.0317334282;45645:0.0333460418;53005:0.0349834854;64449:0.0366966541;82052:0.0385583835;121308:0.0405620672;228329:0.042591554;3035374:0.0437192"/>
    <!-- The second multiplies its bandwidth. -->
    <!-- Factors above 1 stand for a token bucket, which lets 15.1 kB through at once. -->
    <prop id="smpi/bw-factor" value="0:87.9967544;1435:72.5241318;15642:5.4440976;17433:4.24839292;18442:3.6338869;19521:2.53444211;20770:2.15125149;23466:1.94356937;24814:1.84757309;26283:1.7567644;28160:1.67238002;30172:1.59545145;32701:1.52092151;35852:1.45080212;39762:1.38077145;45645:1.31397735;53005:1.25245749;64449:1.19397108;82052:1.13630715;121308:1.08016205;228329:1.02868026;3035374:1.00214152"/>
    <!-- Off: the measured times already hold TCP's window and acknowledgements. -->
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/crosstraffic" value="0"/>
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
    <link id="node1/link_UP" bandwidth="23627000Bps" latency="7.73e-06s" sharing_policy="SHARED"/>
    <link id="node1/link_DOWN" bandwidth="23627000Bps" latency="7.73e-06s" sharing_policy="SHARED"/>
    <link id="node2/link_UP" bandwidth="23627000Bps" latency="7.73e-06s" sharing_policy="SHARED"/>
    <link id="node2/link_DOWN" bandwidth="23627000Bps" latency="7.73e-06s" sharing_policy="SHARED"/>
    <link id="node1/loopback" bandwidth="6.45601903e+09Bps" latency="1.09428344e-06s" sharing_policy="FATPIPE"/>
    <link id="node2/loopback" bandwidth="6.45601903e+09Bps" latency="1.09428344e-06s" sharing_policy="FATPIPE"/>
    <route src="node1" dst="switch/1" symmetrical="NO"><link_ctn id="node1/link_UP"/></route>
    <route src="node2" dst="switch/1" symmetrical="NO"><link_ctn id="node2/link_UP"/></route>
    <route src="node1" dst="node1" symmetrical="NO"><link_ctn id="node1/loopback"/></route>
    <route src="node2" dst="node2" symmetrical="NO"><link_ctn id="node2/loopback"/></route>
    <route src="switch/1" dst="node1" symmetrical="NO"><link_ctn id="node1/link_DOWN"/></route>
    <route src="switch/1" dst="node2" symmetrical="NO"><link_ctn id="node2/link_DOWN"/></route>
  </zone>
</platform>
