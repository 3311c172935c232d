<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
 <object type="Machine" os_index="0" cpuset="0xffff" complete_cpuset="0xffff" nodeset="0xf" complete_nodeset="0xf" allowed_cpuset="0xffff" allowed_nodeset="0xf">
  <object type="Package" os_index="0" cpuset="0x0f0f" complete_cpuset="0x0f0f" nodeset="0x3" complete_nodeset="0x3">
   <object type="Group" cpuset="0x0303" complete_cpuset="0x0303" nodeset="0x1" complete_nodeset="0x1">
    <object type="NUMANode" os_index="0" cpuset="0x0303" complete_cpuset="0x0303" nodeset="0x1" complete_nodeset="0x1"/>
    <object type="Core" os_index="0" cpuset="0x0101" complete_cpuset="0x0101" nodeset="0x1" complete_nodeset="0x1">
     <object type="PU" os_index="0" cpuset="0x0001" complete_cpuset="0x0001" nodeset="0x1" complete_nodeset="0x1"/>
     <object type="PU" os_index="8" cpuset="0x0100" complete_cpuset="0x0100" nodeset="0x1" complete_nodeset="0x1"/>
    </object>
    <object type="Core" os_index="1" cpuset="0x0202" complete_cpuset="0x0202" nodeset="0x1" complete_nodeset="0x1">
     <object type="PU" os_index="1" cpuset="0x0002" complete_cpuset="0x0002" nodeset="0x1" complete_nodeset="0x1"/>
     <object type="PU" os_index="9" cpuset="0x0200" complete_cpuset="0x0200" nodeset="0x1" complete_nodeset="0x1"/>
    </object>
    <object type="OSDev" name="eth0" osdev_type="2"/>
   </object>
   <object type="Group" cpuset="0x0c0c" complete_cpuset="0x0c0c" nodeset="0x2" complete_nodeset="0x2">
    <object type="NUMANode" os_index="1" cpuset="0x0c0c" complete_cpuset="0x0c0c" nodeset="0x2" complete_nodeset="0x2"/>
    <object type="Core" os_index="2" cpuset="0x0404" complete_cpuset="0x0404" nodeset="0x2" complete_nodeset="0x2">
     <object type="PU" os_index="2" cpuset="0x0004" complete_cpuset="0x0004" nodeset="0x2" complete_nodeset="0x2"/>
     <object type="PU" os_index="10" cpuset="0x0400" complete_cpuset="0x0400" nodeset="0x2" complete_nodeset="0x2"/>
    </object>
    <object type="Core" os_index="3" cpuset="0x0808" complete_cpuset="0x0808" nodeset="0x2" complete_nodeset="0x2">
     <object type="PU" os_index="3" cpuset="0x0008" complete_cpuset="0x0008" nodeset="0x2" complete_nodeset="0x2"/>
     <object type="PU" os_index="11" cpuset="0x0800" complete_cpuset="0x0800" nodeset="0x2" complete_nodeset="0x2"/>
    </object>
   </object>
  </object>
  <object type="Package" os_index="1" cpuset="0xf0f0" complete_cpuset="0xf0f0" nodeset="0xc" complete_nodeset="0xc">
   <object type="Group" cpuset="0x3030" complete_cpuset="0x3030" nodeset="0x4" complete_nodeset="0x4">
    <object type="NUMANode" os_index="2" cpuset="0x3030" complete_cpuset="0x3030" nodeset="0x4" complete_nodeset="0x4"/>
    <object type="Core" os_index="4" cpuset="0x1010" complete_cpuset="0x1010" nodeset="0x4" complete_nodeset="0x4">
     <object type="PU" os_index="4" cpuset="0x0010" complete_cpuset="0x0010" nodeset="0x4" complete_nodeset="0x4"/>
     <object type="PU" os_index="12" cpuset="0x1000" complete_cpuset="0x1000" nodeset="0x4" complete_nodeset="0x4"/>
    </object>
    <object type="Core" os_index="5" cpuset="0x2020" complete_cpuset="0x2020" nodeset="0x4" complete_nodeset="0x4">
     <object type="PU" os_index="5" cpuset="0x0020" complete_cpuset="0x0020" nodeset="0x4" complete_nodeset="0x4"/>
     <object type="PU" os_index="13" cpuset="0x2000" complete_cpuset="0x2000" nodeset="0x4" complete_nodeset="0x4"/>
    </object>
   </object>
   <object type="Group" cpuset="0xc0c0" complete_cpuset="0xc0c0" nodeset="0x8" complete_nodeset="0x8">
    <object type="NUMANode" os_index="3" cpuset="0xc0c0" complete_cpuset="0xc0c0" nodeset="0x8" complete_nodeset="0x8"/>
    <object type="Core" os_index="6" cpuset="0x4040" complete_cpuset="0x4040" nodeset="0x8" complete_nodeset="0x8">
     <object type="PU" os_index="6" cpuset="0x0040" complete_cpuset="0x0040" nodeset="0x8" complete_nodeset="0x8"/>
     <object type="PU" os_index="14" cpuset="0x4000" complete_cpuset="0x4000" nodeset="0x8" complete_nodeset="0x8"/>
    </object>
    <object type="Core" os_index="7" cpuset="0x8080" complete_cpuset="0x8080" nodeset="0x8" complete_nodeset="0x8">
     <object type="PU" os_index="7" cpuset="0x0080" complete_cpuset="0x0080" nodeset="0x8" complete_nodeset="0x8"/>
     <object type="PU" os_index="15" cpuset="0x8000" complete_cpuset="0x8000" nodeset="0x8" complete_nodeset="0x8"/>
    </object>
    <object type="OSDev" name="mlx5_0" osdev_type="3"/>
   </object>
  </object>
 </object>
</topology>
