<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <config>
    <prop id="smpi/async-small-thresh" value="19522"/>
    <prop id="smpi/send-is-detached-thresh" value="19522"/>
    <prop id="smpi/os" value="0:8.62885906e-06:2.92024272e-10;33:8.64293386e-06:3.56343943e-10;136:8.64562919e-06:3.56343943e-10;1435:8.81211996e-06:1.11173602e-09;5488:9.89072664e-06:9.15232708e-10;6685:1.04238954e-05:8.35476728e-10;8219:8.51348649e-06:1.02455124e-09;10104:4.38044111e-06:1.32202807e-09;12421:-6.96387356e-07:1.56381592e-09;15268:-1.23629396e-05:2.29196985e-09;15645:-3.91329012e-05:9.02938312e-09;19521:0:0"/>
    <prop id="smpi/or" value="0:3.12156012e-06:3.70239428e-10;1435:8.81211996e-06:1.11173602e-09;5488:7.73351328e-06:1.30823933e-09;6685:-1.04997173e-05:4.04581922e-09;8219:-8.60131006e-06:3.10664328e-09;10104:-4.47803261e-06:2.1986707e-09;12421:5.90848777e-07:1.4601904e-09;15268:1.21171818e-05:6.88713489e-10;15645:3.89982181e-05:8.93461678e-10;19521:0:0"/>
    <prop id="smpi/ois" value="0:1.11068478e-05:7.29958248e-10;15645:0:7.69518235e-09;19521:1.74011344e-05:0"/>
    <prop id="smpi/lat-factor" value="0:0.00134624897;49:0.000238805274;152:1e-05;289586:1.00000001e-05"/>
    <prop id="smpi/bw-factor" value="0:86.6159646;49:100;6701:8.79741352;8235:7.5935789;10120:6.83261915;12437:6.31754644;15284:2.71128845;15661:4.94927373;19537:2.27228223;20137:1.7277986;26254:1.32593498;45722:1.14797193;85762:1.07853272;134642:1.03600274;289586:0.999983477"/>
    <prop id="smpi/wtime" value="3.12448695e-08"/>
    <prop id="smpi/iprobe" value="3.31170645e-07"/>
    <prop id="smpi/test" value="3.47387942e-07"/>
    <prop id="smpi/grow-injected-times" value="no"/>
    <prop id="smpi/coll-selector" value="mpich"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="smpi/host-speed" value="3.46e+09f"/>
  </config>
  <zone id="smpi-zoo" routing="DijkstraCache">
    <host id="node1" speed="3.46e+09f" core="2"/>
    <host id="node2" speed="3.46e+09f" core="2"/>
    <router id="switch/1"/>
    <link id="node1/link" bandwidth="24024000Bps" latency="5.89e-06s" sharing_policy="SPLITDUPLEX"/>
    <link id="node2/link" bandwidth="24024000Bps" latency="5.89e-06s" sharing_policy="SPLITDUPLEX"/>
    <link id="node1/loopback" bandwidth="5.67953908e+09Bps" latency="9.90731763e-07s" sharing_policy="FATPIPE"/>
    <link id="node2/loopback" bandwidth="5.67953908e+09Bps" latency="9.90731763e-07s" sharing_policy="FATPIPE"/>
    <route src="node1" dst="switch/1" symmetrical="NO">
      <link_ctn id="node1/link" direction="UP"/>
    </route>
    <route src="node2" dst="switch/1" symmetrical="NO">
      <link_ctn id="node2/link" direction="UP"/>
    </route>
    <route src="switch/1" dst="node1" symmetrical="NO">
      <link_ctn id="node1/link" direction="DOWN"/>
    </route>
    <route src="switch/1" dst="node2" symmetrical="NO">
      <link_ctn id="node2/link" direction="DOWN"/>
    </route>
    <route src="node1" dst="node1" symmetrical="NO">
      <link_ctn id="node1/loopback"/>
    </route>
    <route src="node2" dst="node2" symmetrical="NO">
      <link_ctn id="node2/loopback"/>
    </route>
  </zone>
</platform>
