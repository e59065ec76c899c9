from enfilade.guide.core import Core


class Reporting(Core):
    pass
