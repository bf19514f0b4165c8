"""The two ways in which the Linux kernel can confine a student's code: bubblewrap and Landlock."""
